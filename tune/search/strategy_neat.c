#include "tune/search/strategy_neat.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

/* The part of the search that goes to orders, if schedules are wanted too. */
static const double for_orders = 0.6;

/* A generation lasts until each organism has met about USUAL_MEETINGS sites, or all. */
enum { FEWEST = 6, MOST = 24, USUAL_MEETINGS = 12 };

static struct choices choices_for(const struct neat_strategy *neat_strategy, size_t search_state,
                                  const struct organism *organism)
{
    struct choices choices = neat_strategy->search_states[search_state]
                                 ->bodies[neat_strategy->bases[search_state]]
                                 .choices;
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
                    fmax(-search_state->share, search_state_utility(search_state, it->body, 0)) -
                    search_state_utility(search_state, neat_strategy->bases[i], 0);
    }
    return total;
}

static void found(struct neat_strategy *neat_strategy, enum policy policy)
{
    struct founding founding = founding_for(policy, neat_strategy->family);
    founding.size = (size_t)fmax(FEWEST, fmin((double)neat_strategy->count / 2, MOST));
    founding.ancestor = neat_strategy->ancestors[policy];
    founding.seed = (struct hash){neat_strategy->seed, policy};
    neat_strategy->population = population_found(&founding);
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
        found(neat_strategy, policy);
        return;
    }
    neat_strategy->turn++;
    if (neat_strategy->turn < population->size &&
        neat_strategy->turn * neat_strategy->count < USUAL_MEETINGS * population->size)
        return;
    for (size_t i = 0; i < population->size; i++)
        population->organisms[i].fitness = fitness_of(neat_strategy, &population->organisms[i]);
    population_advance(population);
    neat_strategy->turn = 0;
}

struct choices neat_strategy_propose(const struct neat_strategy *neat_strategy, size_t search_state)
{
    const struct population *const population = &neat_strategy->population;
    const size_t first = search_state + neat_strategy->turn + (size_t)population->generation;
    struct choices choices = {0};
    for (size_t i = first;
         i < first + population->size &&
         search_state_has_tried(neat_strategy->search_states[search_state], &choices);
         i++)
        choices =
            choices_for(neat_strategy, search_state, &population->organisms[i % population->size]);
    return choices;
}
