/* What a search knows about one target, which is a function or a file. search_state.h records
 * measurements in these types, and surrogate.h fits a model to them. A gain is the log of the
 * speed-up of the target's own code. */
#ifndef MLCC_TUNE_SEARCH_SEARCH_DATA_H
#define MLCC_TUNE_SEARCH_SEARCH_DATA_H

#include "tune/search/mutation.h"

enum strategy { STRATEGY_BAYES, STRATEGY_RANDOM, STRATEGY_ANNEAL, STRATEGY_NEAT };

/* A version of the target's machine code. Many sets of choices may compile to the same version, and
 * share its measurements. */
struct code_version {
    uint64_t code, size;    /* its hash, and its bytes */
    struct choices choices; /* the shortest that is known to give it */
    bool failed;
    double sum, weight; /* the sums of gain / variance and of 1 / variance over its measurements */
    double gain, deviation; /* the estimate of its gain: a mean and a standard deviation */
};

/* Choices that have been compiled, and the index of the version that they gave. */
struct attempt {
    struct choices choices;
    size_t version;
};

/* What has been learnt about one mutation. */
struct posterior {
    double gain, variance; /* of its effect */
    double prior_factor;   /* the factor by which its prior variance has been widened */
    double activity;       /* falls from 1 as it proves not to change the code */
    bool needed;           /* pruning has found that the best choices are worse without it */
};

struct search_state {
    /* Set by the caller. */
    struct mutations mutations;
    enum strategy strategy;
    struct choices
        defaults; /* what mlcc would choose without a tune; Thompson sampling tries that first */
    struct hash rng;
    double share; /* the target's share of the program's time, or of its size */
    double
        size_penalty; /* the size penalty: the share of the whole that each extra byte must save */

    struct code_version *versions; /* the versions; the first is that of the empty choices */
    struct attempt *attempts;
    size_t version_count, attempt_count;
    size_t best;                  /* the index of the best version */
    struct posterior *posteriors; /* one for each mutation */
    double scale;       /* how strongly this code responds to mutations, as a factor of variance */
    size_t current;     /* the version that annealing mutates next */
    size_t prune_count; /* how many mutations pruning tries to drop at once */
};

#endif
