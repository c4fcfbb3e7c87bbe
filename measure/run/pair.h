/* Timed runs. In a pair, two programs run at the same time, pinned to one core, so that both meet
 * the same noise from the rest of the machine; their CPU times are then compared. */
#ifndef MLCC_MEASURE_RUN_PAIR_H
#define MLCC_MEASURE_RUN_PAIR_H

#include "measure/run/side.h"

/* Runs both sides to their ends, with their output captured. `first` is the index of the one that
 * starts first; alternate it. Returns false if they could not be run or sampled. The caller checks
 * how each one ended. */
bool pair_run(struct side sides[2], size_t first, enum sampling sampling);
/* Runs one side alone, on any core and with the streams that the caller chose. */
bool side_run(struct side *side, enum sampling sampling);

/* Whether a child that ran alone used several cores, or mostly waited. Its CPU time may then not be
 * what a user waits for. */
bool run_is_parallel(const struct child *child);
bool run_mostly_waits(const struct child *child);

#endif
