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
        pass = 1 + chance_below(&lineage->chance, PASS_COUNT - 1);
    while (!(lineage->outputs >> pass & 1));
    return pass;
}

/* The stock sequence stays in it: most functions cannot do without. */
static void mutate_order(struct order *order, struct lineage *lineage)
{
    const size_t at = chance_below(&lineage->chance, order->length);
    if (order->steps[at] != PASS_STOCK && chance_uniform(&lineage->chance) < 0.5)
        order_remove(order, at);
    else if (order->length < MOST_EVOLVED_STEPS)
        order_insert(order, chance_below(&lineage->chance, order->length + 1U), draw_pass(lineage));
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
                                          struct hash *chance)
{
    const struct entrant *const a = &members[chance_below(chance, count)];
    const struct entrant *const b = &members[chance_below(chance, count)];
    return &(a->fitness >= b->fitness ? a : b)->decision.order;
}

static void advance_orders(struct team *team)
{
    const uint64_t mark = arena_mark();
    struct lineage *const lineage = &team->population.lineage;
    const struct entrant *const parents = memcpy(arena_alloc(team->count, sizeof *parents),
                                                 team->members, team->count * sizeof *parents);
    team->members[0] = *fittest(parents, team->count);
    for (size_t i = 1; i < team->count; i++) {
        const struct order *const front = win_tournament(parents, team->count, &lineage->chance);
        struct decision child = {
            .order = cross_orders(*front, win_tournament(parents, team->count, &lineage->chance))};
        mutate_order(&child.order, lineage);
        team->members[i] = entrant_of(&child);
    }
    arena_release(mark);
}

static void shift_weight(struct network *network, struct lineage *lineage)
{
    const uint8_t input = (uint8_t)(1 + chance_below(&lineage->chance, lineage->inputs - 1));
    size_t at = 0;
    while (at < network->count && network->links[at].from != input)
        at++;
    if (at == network->count)
        network->links[network->count++] = (struct link){input, FIRST_OUTPUT, 0};
    const double weight = network->links[at].weight + WEIGHT_ONE * chance_normal(&lineage->chance);
    network->links[at].weight = (int8_t)fmax(-INT8_MAX, fmin(weight, INT8_MAX));
}

/* The first member is where the walk stands, and the others are its neighbours. */
static void advance_annealing(struct team *team)
{
    struct lineage *const lineage = &team->population.lineage;
    const struct entrant *const best = fittest(team->members + 1, team->count - 1);
    const double temperature =
        first_temperature * pow(cooling, (double)team->population.generation);
    if (best->fitness - team->members[0].fitness >
        temperature * log(chance_uniform(&lineage->chance)))
        team->members[0] = *best;
    for (size_t i = 1; i < team->count; i++) {
        struct decision neighbour = team->members[0].decision;
        shift_weight(&neighbour.networks[POLICY_SCHEDULE], lineage);
        team->members[i] = entrant_of(&neighbour);
    }
}

static void take_organisms(struct team *team)
{
    for (size_t i = 0; i < team->count; i++) {
        struct decision decision = {0};
        decision.networks[team->policy] = team->population.organisms[i].network;
        team->members[i] = entrant_of(&decision);
    }
}

void team_advance(struct team *team)
{
    if (team->is_baseline) {
        (team->policy == POLICY_ORDER ? advance_orders : advance_annealing)(team);
        team->population.generation++;
        return;
    }
    for (size_t i = 0; i < team->count; i++)
        team->population.organisms[i].fitness = team->members[i].fitness;
    population_advance(&team->population);
    take_organisms(team);
}

struct team team_found(const struct team_rules *rules)
{
    struct founding founding = founding_for(rules->policy, rules->family);
    founding.size = rules->size;
    founding.ancestor = rules->ancestor;
    founding.seed = rules->seed;
    struct team team = {arena_alloc(rules->size, sizeof *team.members), rules->size, rules->policy,
                        rules->is_baseline, population_found(&founding)};
    if (team.is_baseline)
        team_advance(&team);
    else
        take_organisms(&team);
    return team;
}

void team_pack(struct text *out, const struct team *team)
{
    population_pack(out, &team->population);
    text_append(out, team->members, team->count * sizeof *team->members);
}

void team_unpack(struct unpacker *in, struct team *team)
{
    population_unpack(in, &team->population);
    const void *const members = unpack_bytes(in, team->count * sizeof *team->members);
    if (members)
        memcpy(team->members, members, team->count * sizeof *team->members);
}
