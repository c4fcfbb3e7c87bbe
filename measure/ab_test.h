/* Times one build against another, a pair of runs at a time. The caller decides when there are
 * enough pairs. */
#ifndef MLCC_MEASURE_AB_TEST_H
#define MLCC_MEASURE_AB_TEST_H

#include "measure/engine.h"
#include "measure/interval.h"

/* Sums over runs. Index 0 is the reference, and index 1 the challenger. */
struct run_totals {
    double seconds[2];
    double sample_total[2];
    double *samples[2]; /* for each function */
};

/* For the variance of a function's speed-up: the sums, over the pairs, of the squares of its sample
 * counts on each side, and of their products. */
struct sample_moments {
    float squares[2], products;
};

/* One workload of one pair. */
struct ab_part {
    double gain;  /* the log of the challenger's speed-up */
    double score; /* the reference's, if the workload prints a metric */
};

struct ab_test {
    struct build *sides[2]; /* the reference, then the challenger */
    /* The caller may set these after ab_test_start(). */
    size_t first_workload, workload_count; /* at first, all the timed workloads */
    bool sampled;                          /* true at first */
    bool alone; /* run the two sides in turn, even if they could be paired */

    double *ratios;        /* for each pair, the log of the challenger's speed-up */
    struct ab_part *parts; /* for each workload of each pair */
    size_t count, part_count;
    struct run_totals sum, last;           /* of all pairs, and of the latest */
    struct sample_moments *sample_moments; /* for each function */
    const char *outcome;                   /* as in a trial's record */
};

/* Returns a test with no pairs yet, in the arena. Both builds must outlast it. */
struct ab_test ab_test_start(const struct engine *engine, struct build *reference,
                             struct build *challenger);

/* Runs each workload once on both sides, and adds the results to the test and to both builds.
 * Returns false if the challenger has failed, now or before, or if the engine has stopped. */
bool ab_test_run_pair(struct engine *engine, struct ab_test *ab_test);

/* Does what engine_build() does, and meanwhile runs the next pair of each test. The method must
 * allow that. The caller then calls ab_test_run_pair() for each, in the same order. */
struct build *ab_tests_overlap(struct engine *engine, struct ab_test *const *ab_tests, size_t count,
                               const struct variant *variant);

/* For the test's workload with that index, counted from its first: the speed-up, from the pairs in
 * at least two `blocks`; and the geometric mean of the reference's scores. */
struct interval ab_test_workload_interval(const struct ab_test *ab_test, size_t workload,
                                          size_t blocks);
double ab_test_reference_score(const struct ab_test *ab_test, size_t workload);

/* The log of the challenger's speed-up so far, and the variance of that estimate. */
double ab_test_gain(const struct ab_test *ab_test);
double ab_test_variance(const struct engine *engine, const struct ab_test *ab_test);

/* The speed-up of the program's function with that index, from its samples. All zeros with fewer
 * than two pairs. */
struct interval ab_test_function_interval(const struct ab_test *ab_test, size_t function);

#endif
