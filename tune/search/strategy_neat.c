#include "tune/search/strategy_neat.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

/* The part of the search that goes to orders, if schedules are wanted too. */
static const double for_orders = 0.6;

/* A generation lasts until each organism has met about USUAL_MEETINGS sites, or all. */
enum { FEWEST = 6, MOST = 24, USUAL_MEETINGS = 12 };

static struct decision decision_for(const struct nursery *nursery, size_t site,
                                    const struct organism *organism)
{
    struct decision decision = nursery->sites[site]->bodies[nursery->bases[site]].decision;
    decision.networks[nursery->policy] = organism->network;
    return decision;
}

static double fitness_of(const struct nursery *nursery, const struct organism *organism)
{
    double total = 0;
    for (size_t i = 0; i < nursery->count; i++) {
        const struct site *const site = nursery->sites[i];
        const struct decision decision = decision_for(nursery, i, organism);
        for (const struct attempt *it = site->attempts; it < site->attempts + site->attempt_count;
             it++)
            if (memcmp(&it->decision, &decision, sizeof decision) == 0)
                total += fmax(-site->share, site_worth(site, it->body, 0)) -
                         site_worth(site, nursery->bases[i], 0);
    }
    return total;
}

static void found(struct nursery *nursery, enum policy policy)
{
    struct founding founding = founding_for(policy, nursery->family);
    founding.size = (size_t)fmax(FEWEST, fmin((double)nursery->count / 2, MOST));
    founding.ancestor = nursery->ancestors[policy];
    founding.seed = (struct hash){nursery->seed, policy};
    nursery->population = population_found(&founding);
    nursery->policy = policy;
    nursery->turn = 0;
    nursery->bases = arena_alloc(nursery->count, sizeof *nursery->bases);
    for (size_t i = 0; i < nursery->count; i++)
        nursery->bases[i] = nursery->sites[i]->best;
}

void nursery_review(struct nursery *nursery, double progress)
{
    struct population *const population = &nursery->population;
    const bool late =
        progress > for_orders || (nursery->bases && nursery->policy == POLICY_SCHEDULE);
    const enum policy policy =
        nursery->wanted[POLICY_SCHEDULE] && (late || !nursery->wanted[POLICY_ORDER])
            ? POLICY_SCHEDULE
            : POLICY_ORDER;
    if (!nursery->bases || policy != nursery->policy) {
        found(nursery, policy);
        return;
    }
    nursery->turn++;
    if (nursery->turn < population->size &&
        nursery->turn * nursery->count < USUAL_MEETINGS * population->size)
        return;
    for (size_t i = 0; i < population->size; i++)
        population->organisms[i].fitness = fitness_of(nursery, &population->organisms[i]);
    population_advance(population);
    nursery->turn = 0;
}

struct decision nursery_propose(const struct nursery *nursery, size_t site)
{
    const struct population *const population = &nursery->population;
    const size_t first = site + nursery->turn + (size_t)population->generation;
    struct decision decision = {0};
    for (size_t i = first;
         i < first + population->size && site_has_tried(nursery->sites[site], &decision); i++)
        decision = decision_for(nursery, site, &population->organisms[i % population->size]);
    return decision;
}
