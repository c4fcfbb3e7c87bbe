/* What a search knows about one target, which is a function or a file. search_state.h records
 * measurements in these types, and surrogate.h fits a model to them. A gain is the log of the
 * speed-up of the target's own code. */
#ifndef MLCC_TUNE_SEARCH_SEARCH_DATA_H
#define MLCC_TUNE_SEARCH_SEARCH_DATA_H

#include "tune/search/mutation.h"

enum strategy { STRATEGY_BAYES, STRATEGY_RANDOM, STRATEGY_ANNEAL, STRATEGY_NEAT };

/* Distinct machine code. Many decisions may lead to the same, and share its measurements. */
struct body {
    uint64_t code, size;
    struct choices choices; /* the shortest that is known to give it */
    bool failed;
    double sum, weight;     /* of its measured gains, each weighted by its precision */
    double gain, deviation; /* the belief about it: a mean and a standard deviation */
};

struct attempt {
    struct choices choices;
    size_t version;
};

/* What has been learnt of one move. */
struct posterior {
    double gain, variance; /* the posterior */
    double prior_factor;   /* its prior's variance, over the one that it began with */
    double activity;       /* falls from 1 as it proves not to change the code */
    bool needed;           /* pruning has found that the best decision is worse without it */
};

struct search_state {
    /* Set by the caller. */
    struct mutations mutations;
    enum strategy strategy;
    struct hash rng;
    double share; /* of the whole that its gains are gains of */
    double price; /* the share that a byte must save */

    struct body *bodies; /* the first is the empty decision's */
    struct attempt *attempts;
    size_t version_count, attempt_count;
    size_t best;
    struct posterior *posteriors; /* one for each move */
    double scale;       /* how strongly this code responds to moves, as a factor of variance */
    size_t current;     /* the body that annealing stands on */
    size_t prune_count; /* how many moves pruning tries to drop at once */
};

#endif
