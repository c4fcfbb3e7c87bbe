#include "train/evolve/subpopulation.h"

#include "base/arena.h"
#include "base/rng.h"

#include <string.h>

/* The annealing's first temperature, in units of fitness, and its factor for each generation. */
static const double first_temperature = 0.002, cooling = 0.9;

static size_t draw_pass(struct genome_context *context)
{
    size_t pass;
    do
        pass = 1 + rng_below(&context->rng, PASS_COUNT - 1);
    while (!(context->outputs >> pass & 1));
    return pass;
}

/* Removes or inserts one pass. The stock sequence is never removed: most functions need it. */
static void mutate_order(struct order *order, struct genome_context *context)
{
    const size_t at = rng_below(&context->rng, order->length);
    if (order->steps[at] != PASS_STOCK && rng_uniform(&context->rng) < 0.5)
        order_remove(order, at);
    else if (order->length < MOST_EVOLVED_STEPS)
        order_insert(order, rng_below(&context->rng, order->length + 1U), draw_pass(context));
}

/* Joins the passes that `front` runs before the stock sequence to those that `back` runs after
 * it. */
static struct order cross_orders(struct order front, const struct order *back)
{
    struct order child = {.length = (uint8_t)order_stock_at(&front)};
    memcpy(child.steps, front.steps, child.length);
    order_insert(&child, child.length, PASS_STOCK);
    for (size_t i = order_stock_at(back) + 1; i < back->length; i++)
        order_insert(&child, child.length, back->steps[i]);
    return child;
}

static const struct individual *fittest(const struct individual *individuals, size_t count)
{
    const struct individual *best = individuals;
    for (size_t i = 1; i < count; i++)
        best = individuals[i].fitness > best->fitness ? &individuals[i] : best;
    return best;
}

static const struct order *tournament_select(const struct individual *individuals, size_t count,
                                             struct hash *rng)
{
    const struct individual *const a = &individuals[rng_below(rng, count)];
    const struct individual *const b = &individuals[rng_below(rng, count)];
    return &(a->fitness >= b->fitness ? a : b)->choices.order;
}

static void advance_orders(struct subpopulation *subpopulation)
{
    const uint64_t mark = arena_mark();
    struct genome_context *const context = &subpopulation->population.context;
    const struct individual *const parents =
        memcpy(arena_alloc(subpopulation->count, sizeof *parents), subpopulation->individuals,
               subpopulation->count * sizeof *parents);
    subpopulation->individuals[0] = *fittest(parents, subpopulation->count);
    for (size_t i = 1; i < subpopulation->count; i++) {
        const struct order *const front =
            tournament_select(parents, subpopulation->count, &context->rng);
        struct choices child = {
            .order = cross_orders(*front,
                                  tournament_select(parents, subpopulation->count, &context->rng))};
        mutate_order(&child.order, context);
        subpopulation->individuals[i] = individual_of(&child);
    }
    arena_release(mark);
}

static void shift_weight(struct network *network, struct genome_context *context)
{
    const uint8_t input = (uint8_t)(1 + rng_below(&context->rng, context->inputs - 1));
    size_t at = 0;
    while (at < network->count && network->links[at].from != input)
        at++;
    if (at == network->count)
        network->links[network->count++] = (struct network_link){input, FIRST_OUTPUT, 0};
    const double weight = network->links[at].weight + WEIGHT_ONE * rng_normal(&context->rng);
    network->links[at].weight = (int8_t)fmax(-INT8_MAX, fmin(weight, INT8_MAX));
}

/* The first individual is the annealing's current state, and the others are its neighbours. */
static void advance_annealing(struct subpopulation *subpopulation)
{
    struct genome_context *const context = &subpopulation->population.context;
    const struct individual *const best =
        fittest(subpopulation->individuals + 1, subpopulation->count - 1);
    const double temperature =
        first_temperature * pow(cooling, (double)subpopulation->population.generation);
    if (best->fitness - subpopulation->individuals[0].fitness >
        temperature * log(rng_uniform(&context->rng)))
        subpopulation->individuals[0] = *best;
    for (size_t i = 1; i < subpopulation->count; i++) {
        struct choices neighbour = subpopulation->individuals[0].choices;
        shift_weight(&neighbour.networks[POLICY_SCHEDULE], context);
        subpopulation->individuals[i] = individual_of(&neighbour);
    }
}

static void take_organisms(struct subpopulation *subpopulation)
{
    for (size_t i = 0; i < subpopulation->count; i++) {
        struct choices choices = {0};
        choices.networks[subpopulation->policy] = subpopulation->population.organisms[i].network;
        subpopulation->individuals[i] = individual_of(&choices);
    }
}

void subpopulation_advance(struct subpopulation *subpopulation)
{
    if (subpopulation->is_baseline) {
        (subpopulation->policy == POLICY_ORDER ? advance_orders : advance_annealing)(subpopulation);
        subpopulation->population.generation++;
        return;
    }
    for (size_t i = 0; i < subpopulation->count; i++)
        subpopulation->population.organisms[i].fitness = subpopulation->individuals[i].fitness;
    population_advance(&subpopulation->population);
    take_organisms(subpopulation);
}

void subpopulation_ignore_inputs(struct subpopulation *subpopulation, uint64_t ignored)
{
    if (subpopulation->is_baseline)
        return;
    population_ignore_inputs(&subpopulation->population, ignored);
    take_organisms(subpopulation);
}

struct subpopulation subpopulation_create(const struct subpopulation_options *options)
{
    struct population_options neat = population_options_for(options->policy, options->family);
    neat.size = options->size;
    neat.ancestor = options->ancestor;
    neat.seed = options->seed;
    struct subpopulation subpopulation = {
        arena_alloc(options->size, sizeof *subpopulation.individuals), options->size,
        options->policy, options->is_baseline, population_create(&neat)};
    if (subpopulation.is_baseline)
        subpopulation_advance(&subpopulation);
    else
        take_organisms(&subpopulation);
    return subpopulation;
}

void subpopulation_pack(struct text *out, const struct subpopulation *subpopulation)
{
    population_pack(out, &subpopulation->population);
    for (size_t i = 0; i < subpopulation->count; i++)
        pack_string(out, choices_to_string(&subpopulation->individuals[i].choices));
}

void subpopulation_unpack(struct unpacker *in, struct subpopulation *subpopulation)
{
    population_unpack(in, &subpopulation->population);
    for (size_t i = 0; i < subpopulation->count; i++) {
        struct choices choices;
        if (choices_parse(SCOPE_FUNCTION, unpack_string(in), &choices))
            subpopulation->individuals[i] = individual_of(&choices);
    }
}
