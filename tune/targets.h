/* Divides a build into the parts that a search decides for and times separately. */
#ifndef MLCC_TUNE_TARGETS_H
#define MLCC_TUNE_TARGETS_H

#include "tune/search/strategy_neat.h"
#include "tune/tuner.h"

enum search_scope { SEARCH_INLINING, SEARCH_FUNCTIONS };

struct indices {
    size_t *items;
    size_t count;
};

struct target {
    struct indices decided;  /* what gets its decision: units for inlining, else functions */
    struct indices measured; /* the functions whose code and time are its own */
    size_t unit;             /* that must be compiled again for it */
    struct search_state search_state;
};

struct targets {
    enum search_scope scope;
    /* Only the whole program can be measured, so there are no members, and a build tries something
     * on just one target. */
    bool whole;
    struct target *items; /* the weightiest first */
    size_t count;
};

struct targets targets_choose(const struct tuner *tuner, const struct build *reference,
                              enum search_scope scope);

/* For their sites; NULL unless those evolve networks. */
struct neat_strategy *targets_neat_strategy(const struct tuner *tuner,
                                            const struct targets *targets);

/* Of a build: the hash and the size of a target's code. */
uint64_t target_code(const struct target *target, const struct build *build);
uint64_t target_size(const struct target *target, const struct build *build);
/* The sum over its members of an array with an entry for each function. */
double target_sum(const struct target *target, const double *values);

#endif
