/* Sampling where perf_event_open is refused: a preloaded library interrupts each of the workload's
 * processes about 4,000 times a second. It sees only their first threads, and no static program. */
#ifndef MLCC_MEASURE_RUN_TIMER_H
#define MLCC_MEASURE_RUN_TIMER_H

#include "base/process/child.h"
#include "measure/run/samples.h"

/* Preloads the timer into a child that has not started yet. On failure, sets the last error. */
bool timer_attach(struct child *child);
/* Returns the samples. Call it once the child has been waited for, or has failed to start. */
struct samples timer_detach(struct child *child);

#endif
