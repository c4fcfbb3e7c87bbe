/* Timed runs. In a pair, two programs run at the same time, pinned to one core, so that both meet
 * the same noise from the rest of the machine; their CPU times are then compared. */
#ifndef MLCC_MEASURE_RUN_PAIR_H
#define MLCC_MEASURE_RUN_PAIR_H

#include "base/child.h"
#include "measure/run/samples.h"

struct side {
    struct child child; /* the caller sets its program, arguments and time limit */
    struct samples samples;
};

/* Runs both sides to their ends, with their output captured. `first` says which is let go first;
 * alternate it. False if they could not be run or sampled: how each ended is the caller's to check.
 */
bool pair_run(struct side sides[2], size_t first, enum sampling sampling);
/* The same for one side, with all the cores and the streams that the caller chose. */
bool side_run(struct side *side, enum sampling sampling);

/* What a run alone shows about a program that cannot be paired, and must be timed by wall clock. */
bool run_is_parallel(const struct child *child);
bool run_mostly_waits(const struct child *child);

#endif
