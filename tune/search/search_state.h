/* One place where a search tries decisions, a function or a file, and all that it has learnt there.
 * It knows nothing of building or timing. A gain is the log of a speed-up of the site's own code.
 */
#ifndef MLCC_TUNE_SEARCH_SEARCH_STATE_H
#define MLCC_TUNE_SEARCH_SEARCH_STATE_H

#include "tune/search/mutation_set.h"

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
    size_t body;
};

/* What has been learnt of one move. */
struct posterior {
    double gain, variance; /* the posterior */
    double breadth;        /* its prior's variance, over the one that it began with */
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
    size_t body_count, attempt_count;
    size_t best;
    struct posterior *hunches; /* one for each move */
    double scale;  /* how strongly this code responds to moves, as a factor of variance */
    size_t walker; /* the body that annealing stands on */
    size_t cut;    /* how many moves pruning tries to drop at once */
};

void search_state_start(struct search_state *search_state, uint64_t code, uint64_t size);

/* Notes what a decision was built to, and returns the body's index. */
size_t search_state_add(struct search_state *search_state, const struct choices *choices,
                        uint64_t code, uint64_t size);
void search_state_observe(struct search_state *search_state, size_t body, double gain,
                          double variance);
bool search_state_has_tried(const struct search_state *search_state, const struct choices *choices);

/* Brings the beliefs and the best body up to date. */
void search_state_review(struct search_state *search_state);

/* The share of the whole that a body is believed to save, less the price of its bytes and flags.
 * `caution` is how many standard deviations to take off its gain. */
double search_state_utility(const struct search_state *search_state, size_t body, double caution);
/* The best body but `other`, which may be SIZE_MAX. */
size_t search_state_best_but(const struct search_state *search_state, size_t other);
/* How much the choice of the best stands to improve from measuring a body once more, with this
 * variance. */
double search_state_promise(const struct search_state *search_state, size_t body, double variance);

#endif
