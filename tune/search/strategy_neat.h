/* Evolves specialist networks for the sites of one program: first for their orders, and then for
 * their schedules. Each organism is tried at several sites, and each site keeps the one that is
 * best for it. */
#ifndef MLCC_TUNE_SEARCH_STRATEGY_NEAT_H
#define MLCC_TUNE_SEARCH_STRATEGY_NEAT_H

#include "train/neat/population.h"
#include "tune/search/search_state.h"

struct neat_strategy {
    /* Set by the caller. */
    enum family family;
    bool wanted[POLICY_COUNT];                     /* with neither, orders are */
    const struct network *ancestors[POLICY_COUNT]; /* may be NULL */
    uint64_t seed;
    struct search_state **search_states;
    size_t count;

    /* Private. */
    enum policy policy;
    struct population population;
    size_t *bases; /* for each site, the body whose decision gets the networks */
    size_t turn;
};

/* Call before each trial. `progress` runs from 0 to 1 over the search. */
void neat_strategy_review(struct neat_strategy *neat_strategy, double progress);
struct choices neat_strategy_propose(const struct neat_strategy *neat_strategy, size_t target);

#endif
