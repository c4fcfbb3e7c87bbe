/* A number that a workload prints, and that is optimised in place of its time. */
#ifndef MLCC_MEASURE_METRIC_H
#define MLCC_MEASURE_METRIC_H

#include "base/process/child.h"

struct metric {
    /* A Perl-compatible regular expression, whose first group matches the number. If it is NULL,
     * only the times that Google Benchmark prints count. */
    const char *pattern;
    bool higher; /* is better */
};

struct score {
    size_t count;     /* of the numbers that were found; 0 if there is none */
    double value;     /* their geometric mean; for Google Benchmark, in nanoseconds */
    bool by_cpu_time; /* they are all known not to depend on what else runs on the core */
};

/* Whether the pattern is sound and has a group. If not, the last error says why. */
bool metric_check_pattern(const char *pattern);

/* Reads the score from a finished child's stdout, or if that has none from its stderr. `wall_clock`
 * chooses between Google Benchmark's two times. Fails, setting the last error, on a match that is
 * no number above zero. */
bool metric_read(const struct metric *metric, const struct child *child, bool wall_clock,
                 struct score *score);

/* A number that grows with a score as it would with a time. */
double metric_cost(const struct metric *metric, double value);

#endif
