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
    /* Only the whole program can be measured. No target then has `measured` functions, and each
     * build tries something on just one target. */
    bool whole;
    struct target *items; /* by their share of the time or the size, the largest first */
    size_t count;
};

/* Returns the targets that are large enough to measure, each with a new search state. */
struct targets targets_choose(const struct tuner *tuner, const struct build *reference,
                              enum search_scope scope);

/* Returns the functions that a partial build of a trial must optimise, as for struct variant; or
 * NULL if these targets need whole builds. */
const bool *targets_hot_functions(const struct tuner *tuner, const struct build *reference,
                                  const struct targets *targets);

/* Returns the state of the NEAT strategy for these targets, or NULL if they use another strategy.
 */
struct neat_strategy *targets_neat_strategy(const struct tuner *tuner,
                                            const struct targets *targets);

/* The hash and the size of a target's code in a build. */
uint64_t target_code(const struct target *target, const struct build *build);
uint64_t target_size(const struct target *target, const struct build *build);
/* The sum, over its measured functions, of an array with an entry for each function of the program.
 */
double target_sum(const struct target *target, const double *values);

#endif
