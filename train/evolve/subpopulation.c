#include "train/evolve/subpopulation.h"

#include "base/arena.h"
#include "base/rng.h"

#include <string.h>

/* In fitness, and the share of it that is left after a generation. */
static const double first_temperature = 0.002, cooling = 0.9;

static size_t draw_pass(struct lineage *lineage)
{
    size_t pass;
    do
        pass = 1 + rng_below(&lineage->rng, PASS_COUNT - 1);
    while (!(lineage->outputs >> pass & 1));
    return pass;
}

/* The stock sequence stays in it: most functions cannot do without. */
static void mutate_order(struct order *order, struct lineage *lineage)
{
    const size_t at = rng_below(&lineage->rng, order->length);
    if (order->steps[at] != PASS_STOCK && rng_uniform(&lineage->rng) < 0.5)
        order_remove(order, at);
    else if (order->length < MOST_EVOLVED_STEPS)
        order_insert(order, rng_below(&lineage->rng, order->length + 1U), draw_pass(lineage));
}

/* What one has before the stock sequence, and what the other has from there on. */
static struct order cross_orders(struct order front, const struct order *back)
{
    struct order child = {.length = (uint8_t)order_stock_at(&front)};
    memcpy(child.steps, front.steps, child.length);
    order_insert(&child, child.length, PASS_STOCK);
    for (size_t i = order_stock_at(back) + 1; i < back->length; i++)
        order_insert(&child, child.length, back->steps[i]);
    return child;
}

static const struct entrant *fittest(const struct entrant *members, size_t count)
{
    const struct entrant *best = members;
    for (size_t i = 1; i < count; i++)
        best = members[i].fitness > best->fitness ? &members[i] : best;
    return best;
}

static const struct order *win_tournament(const struct entrant *members, size_t count,
                                          struct hash *rng)
{
    const struct entrant *const a = &members[rng_below(rng, count)];
    const struct entrant *const b = &members[rng_below(rng, count)];
    return &(a->fitness >= b->fitness ? a : b)->choices.order;
}

static void advance_orders(struct subpopulation *subpopulation)
{
    const uint64_t mark = arena_mark();
    struct lineage *const lineage = &subpopulation->population.lineage;
    const struct entrant *const parents =
        memcpy(arena_alloc(subpopulation->count, sizeof *parents), subpopulation->members,
               subpopulation->count * sizeof *parents);
    subpopulation->members[0] = *fittest(parents, subpopulation->count);
    for (size_t i = 1; i < subpopulation->count; i++) {
        const struct order *const front =
            win_tournament(parents, subpopulation->count, &lineage->rng);
        struct choices child = {
            .order =
                cross_orders(*front, win_tournament(parents, subpopulation->count, &lineage->rng))};
        mutate_order(&child.order, lineage);
        subpopulation->members[i] = entrant_of(&child);
    }
    arena_release(mark);
}

static void shift_weight(struct network *network, struct lineage *lineage)
{
    const uint8_t input = (uint8_t)(1 + rng_below(&lineage->rng, lineage->inputs - 1));
    size_t at = 0;
    while (at < network->count && network->links[at].from != input)
        at++;
    if (at == network->count)
        network->links[network->count++] = (struct link){input, FIRST_OUTPUT, 0};
    const double weight = network->links[at].weight + WEIGHT_ONE * rng_normal(&lineage->rng);
    network->links[at].weight = (int8_t)fmax(-INT8_MAX, fmin(weight, INT8_MAX));
}

/* The first member is where the walk stands, and the others are its neighbours. */
static void advance_annealing(struct subpopulation *subpopulation)
{
    struct lineage *const lineage = &subpopulation->population.lineage;
    const struct entrant *const best =
        fittest(subpopulation->members + 1, subpopulation->count - 1);
    const double temperature =
        first_temperature * pow(cooling, (double)subpopulation->population.generation);
    if (best->fitness - subpopulation->members[0].fitness >
        temperature * log(rng_uniform(&lineage->rng)))
        subpopulation->members[0] = *best;
    for (size_t i = 1; i < subpopulation->count; i++) {
        struct choices neighbour = subpopulation->members[0].choices;
        shift_weight(&neighbour.networks[POLICY_SCHEDULE], lineage);
        subpopulation->members[i] = entrant_of(&neighbour);
    }
}

static void take_organisms(struct subpopulation *subpopulation)
{
    for (size_t i = 0; i < subpopulation->count; i++) {
        struct choices choices = {0};
        choices.networks[subpopulation->policy] = subpopulation->population.organisms[i].network;
        subpopulation->members[i] = entrant_of(&choices);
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
        subpopulation->population.organisms[i].fitness = subpopulation->members[i].fitness;
    population_advance(&subpopulation->population);
    take_organisms(subpopulation);
}

struct subpopulation subpopulation_found(const struct subpopulation_rules *rules)
{
    struct founding founding = founding_for(rules->policy, rules->family);
    founding.size = rules->size;
    founding.ancestor = rules->ancestor;
    founding.seed = rules->seed;
    struct subpopulation subpopulation = {arena_alloc(rules->size, sizeof *subpopulation.members),
                                          rules->size, rules->policy, rules->is_baseline,
                                          population_found(&founding)};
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
        pack_string(out, choices_to_string(&subpopulation->members[i].choices));
}

void subpopulation_unpack(struct unpacker *in, struct subpopulation *subpopulation)
{
    population_unpack(in, &subpopulation->population);
    for (size_t i = 0; i < subpopulation->count; i++) {
        struct choices choices;
        if (choices_parse(SCOPE_FUNCTION, unpack_string(in), &choices))
            subpopulation->members[i] = entrant_of(&choices);
    }
}
