/* Runs the timed workloads once more on a build, for its memory alone. */
#ifndef MLCC_MEASURE_MEMORY_H
#define MLCC_MEASURE_MEMORY_H

#include "measure/engine.h"
#include "measure/run/memory_counter.h"

/* The most memory that any one process of the workloads, or their server, takes with this build.
 * It is measured the first time, and is 0 if a run fails. */
uint64_t engine_peak_kb(struct engine *engine, struct build *build);

/* What the workloads' programs allocate with this build. */
struct programs_memory engine_count_memory(struct engine *engine, struct build *build);

#endif
