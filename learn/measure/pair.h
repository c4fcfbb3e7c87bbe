/* Paired runs. Two programs run at the same time, pinned to one core, so that both meet the same
 * noise from the rest of the machine; their CPU times are then compared. */
#ifndef MLCC_LEARN_MEASURE_PAIR_H
#define MLCC_LEARN_MEASURE_PAIR_H

#include "base/child.h"
#include "learn/measure/sampler.h"

struct side {
    struct child child; /* the caller sets its program, arguments and time limit */
    struct samples samples;
};

/* Runs both sides to their ends, with their output captured. `first` says which is let go first;
 * alternate it. False if they could not be run or sampled: how each ended is the caller's to check.
 */
bool pair_run(struct side sides[2], size_t first, bool sample);

#endif
