/* The `neat` search strategy. It evolves networks for the targets of one program: first for their
 * pass orders, and then for their schedules. Each organism is tried on several targets, and each
 * target keeps the network that is best for it. */
#ifndef MLCC_TUNE_SEARCH_STRATEGY_NEAT_H
#define MLCC_TUNE_SEARCH_STRATEGY_NEAT_H

#include "train/neat/population.h"
#include "tune/search/search_state.h"

struct neat_strategy {
    /* Set by the caller. */
    enum family family;
    bool wanted[POLICY_COUNT];                     /* if neither is, orders are evolved */
    const struct network *ancestors[POLICY_COUNT]; /* networks to start from; each may be NULL */
    uint64_t seed;
    struct search_state **search_states; /* one for each target */
    size_t count;

    /* Private. */
    enum policy policy;
    struct population population;
    size_t *bases; /* for each target, the version whose choices the networks are added to */
    size_t turn;   /* trials so far in this generation */
};

/* Call before each trial. It creates the population, and breeds the next generation when one is
 * due. `progress` runs from 0 to 1 over the search. */
void neat_strategy_review(struct neat_strategy *neat_strategy, double progress);

/* Returns choices with a network that the target at this index has not tried, if there is one. */
struct choices neat_strategy_propose(const struct neat_strategy *neat_strategy, size_t target);

#endif
