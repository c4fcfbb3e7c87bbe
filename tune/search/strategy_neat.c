#include "tune/search/strategy_neat.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

/* The part of the search that goes to orders, if schedules are wanted too. */
static const double for_orders = 0.6;

/* FEWEST and MOST bound the population's size. A generation lasts until each organism has been
 * tried on about TARGETS_PER_ORGANISM targets, or on all of them. */
enum { FEWEST = 6, MOST = 24, TARGETS_PER_ORGANISM = 12 };

static struct choices choices_for(const struct neat_strategy *neat_strategy, size_t target,
                                  const struct organism *organism)
{
    struct choices choices =
        neat_strategy->search_states[target]->versions[neat_strategy->bases[target]].choices;
    choices.networks[neat_strategy->policy] = organism->network;
    return choices;
}

static double fitness_of(const struct neat_strategy *neat_strategy, const struct organism *organism)
{
    double total = 0;
    for (size_t i = 0; i < neat_strategy->count; i++) {
        const struct search_state *const search_state = neat_strategy->search_states[i];
        const struct choices choices = choices_for(neat_strategy, i, organism);
        for (const struct attempt *it = search_state->attempts;
             it < search_state->attempts + search_state->attempt_count; it++)
            if (memcmp(&it->choices, &choices, sizeof choices) == 0)
                total +=
                    fmax(-search_state->share, search_state_utility(search_state, it->version, 0)) -
                    search_state_utility(search_state, neat_strategy->bases[i], 0);
    }
    return total;
}

static void create_population(struct neat_strategy *neat_strategy, enum policy policy)
{
    struct population_options options = population_options_for(policy, neat_strategy->family);
    options.size = (size_t)fmax(FEWEST, fmin((double)neat_strategy->count / 2, MOST));
    options.ancestor = neat_strategy->ancestors[policy];
    options.seed = (struct hash){neat_strategy->seed, policy};
    neat_strategy->population = population_create(&options);
    neat_strategy->policy = policy;
    neat_strategy->turn = 0;
    neat_strategy->bases = arena_alloc(neat_strategy->count, sizeof *neat_strategy->bases);
    for (size_t i = 0; i < neat_strategy->count; i++)
        neat_strategy->bases[i] = neat_strategy->search_states[i]->best;
}

void neat_strategy_review(struct neat_strategy *neat_strategy, double progress)
{
    struct population *const population = &neat_strategy->population;
    const bool late =
        progress > for_orders || (neat_strategy->bases && neat_strategy->policy == POLICY_SCHEDULE);
    const enum policy policy =
        neat_strategy->wanted[POLICY_SCHEDULE] && (late || !neat_strategy->wanted[POLICY_ORDER])
            ? POLICY_SCHEDULE
            : POLICY_ORDER;
    if (!neat_strategy->bases || policy != neat_strategy->policy) {
        create_population(neat_strategy, policy);
        return;
    }
    neat_strategy->turn++;
    if (neat_strategy->turn < population->size &&
        neat_strategy->turn * neat_strategy->count < TARGETS_PER_ORGANISM * population->size)
        return;
    for (size_t i = 0; i < population->size; i++)
        population->organisms[i].fitness = fitness_of(neat_strategy, &population->organisms[i]);
    population_advance(population);
    neat_strategy->turn = 0;
}

struct choices neat_strategy_propose(const struct neat_strategy *neat_strategy, size_t target)
{
    const struct population *const population = &neat_strategy->population;
    const size_t first = target + neat_strategy->turn + (size_t)population->generation;
    struct choices choices = {0};
    for (size_t i = first; i < first + population->size &&
                           search_state_has_tried(neat_strategy->search_states[target], &choices);
         i++)
        choices = choices_for(neat_strategy, target, &population->organisms[i % population->size]);
    return choices;
}
