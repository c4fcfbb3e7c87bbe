/* Timing one build against another. */
#ifndef MLCC_MEASURE_AB_TEST_H
#define MLCC_MEASURE_AB_TEST_H

#include "measure/engine.h"
#include "measure/interval.h"

/* For each side. */
struct run_totals {
    double seconds[2];
    double sample_total[2];
    double *samples[2]; /* for each function */
};

/* Sums over the pairs, of a function's samples on the two sides. */
struct sample_moments {
    float squares[2], products;
};

struct ab_test {
    struct build *sides[2]; /* the reference, and the challenger */
    /* The caller may set these after ab_test_start(). */
    size_t first_workload, workload_count; /* all that are timed, at first */
    bool sampled;                          /* true at first */
    bool alone;                            /* never paired */

    double *ratios; /* for each pair, the log of the challenger's speed-up */
    double *parts;  /* the same for each workload of each pair */
    size_t count, part_count;
    struct run_totals sum, last;
    struct sample_moments *sample_moments; /* for each function */
    const char *outcome;                   /* as in a trial's record */
};

struct ab_test ab_test_start(const struct engine *engine, struct build *reference,
                             struct build *challenger);

/* Runs each workload once on both sides. False if the challenger has failed, now or before, or if
 * the lab has stopped. */
bool ab_test_run_pair(struct engine *engine, struct ab_test *ab_test);

/* The log of the challenger's speed-up so far, and the variance of that. */
double ab_test_gain(const struct ab_test *ab_test);
double ab_test_variance(const struct engine *engine, const struct ab_test *ab_test);

/* One function's speed-up, by its samples. All zeros with fewer than two pairs. */
struct interval ab_test_function_interval(const struct ab_test *ab_test, size_t function);

#endif
