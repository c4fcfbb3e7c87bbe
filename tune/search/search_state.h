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
    struct decision decision; /* the shortest that is known to give it */
    bool failed;
    double sum, weight; /* of its measured gains, each weighted by its precision */
    double gain, doubt; /* the belief about it: a mean and a standard deviation */
};

struct attempt {
    struct decision decision;
    size_t body;
};

/* What has been learnt of one move. */
struct hunch {
    double gain, variance; /* the posterior */
    double breadth;        /* its prior's variance, over the one that it began with */
    double activity;       /* falls from 1 as it proves not to change the code */
    bool needed;           /* pruning has found that the best decision is worse without it */
};

struct site {
    /* Set by the caller. */
    struct moves moves;
    enum strategy strategy;
    struct hash chance;
    double share; /* of the whole that its gains are gains of */
    double price; /* the share that a byte must save */

    struct body *bodies; /* the first is the empty decision's */
    struct attempt *attempts;
    size_t body_count, attempt_count;
    size_t best;
    struct hunch *hunches; /* one for each move */
    double scale;          /* how strongly this code responds to moves, as a factor of variance */
    size_t walker;         /* the body that annealing stands on */
    size_t cut;            /* how many moves pruning tries to drop at once */
};

void site_start(struct site *site, uint64_t code, uint64_t size);

/* Notes what a decision was built to, and returns the body's index. */
size_t site_add(struct site *site, const struct decision *decision, uint64_t code, uint64_t size);
void site_observe(struct site *site, size_t body, double gain, double variance);
bool site_has_tried(const struct site *site, const struct decision *decision);

/* Brings the beliefs and the best body up to date. */
void site_review(struct site *site);

/* The share of the whole that a body is believed to save, less the price of its bytes and flags.
 * `caution` is how many standard deviations to take off its gain. */
double site_worth(const struct site *site, size_t body, double caution);
/* The best body but `other`, which may be SIZE_MAX. */
size_t site_best_but(const struct site *site, size_t other);
/* How much the choice of the best stands to improve from measuring a body once more, with this
 * variance. */
double site_promise(const struct site *site, size_t body, double variance);

#endif
