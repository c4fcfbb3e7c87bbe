/* How much faster one command is than another, with an interval. */
#ifndef MLCC_MEASURE_COMPARE_H
#define MLCC_MEASURE_COMPARE_H

#include "base/text.h"
#include "measure/interval.h"
#include "measure/metric.h"

struct comparison {
    /* Set by the caller. */
    const char *commands[2]; /* for the shell */
    size_t blocks;           /* at least 2 */
    bool alternate;          /* one after the other; also set if pairing cannot work */
    struct metric metric;    /* is used if the commands print it */
    bool needs_metric;
    const char
        *load; /* or NULL; with one, the commands are servers, and their CPU time under it counts */
    const char *ready; /* succeeds once such a server is ready; may be NULL */

    /* Results. */
    struct interval interval; /* of the second command over the first */
    double seconds[2];        /* the mean time of a run */
    double scores[2];         /* the geometric mean of the metric; 0 if there is none */
    size_t runs;              /* of each */
    bool same_output;
    bool by_real_time; /* of Google Benchmark's two times */
};

/* Runs both commands in `blocks` blocks of pairs, and fills in the results. Fails, setting the last
 * error, if either command does. */
bool comparison_run(struct comparison *comparison);

#endif
