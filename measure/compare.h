/* How much faster one command is than another, with an interval. */
#ifndef MLCC_MEASURE_COMPARE_H
#define MLCC_MEASURE_COMPARE_H

#include "base/text.h"
#include "measure/interval.h"

struct comparison {
    /* Set by the caller. */
    const char *commands[2]; /* for the shell */
    size_t blocks;           /* at least 2 */
    bool alternate; /* one after the other, by wall clock; also set if pairing cannot work */

    /* Results. */
    struct interval interval; /* of the second command over the first */
    double seconds[2];        /* the mean time of a run */
    size_t runs;              /* of each */
    bool same_output;
};

/* Runs both commands in `blocks` blocks of pairs, and fills in the results. Fails, setting the last
 * error, if either command does. */
bool comparison_run(struct comparison *comparison);

#endif
