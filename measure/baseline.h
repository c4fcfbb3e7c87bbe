/* Starts the measuring engine with the plain build, which every candidate is compared with. Both
 * functions take an engine whose request and session are set, and whose workspace is open and
 * empty. Call one of them, once. They set the last error if they fail. */
#ifndef MLCC_MEASURE_BASELINE_H
#define MLCC_MEASURE_BASELINE_H

#include "measure/engine.h"

/* Makes the plain build and lists its units. Nothing is run, so only the builder is then ready. */
bool baseline_build(struct engine *engine);

/* Does the same, runs the workloads to find how they can be timed, lists the functions, and opens
 * the checkpoint. All of the engine is then ready. */
bool baseline_establish(struct engine *engine);

/* The first two steps of baseline_build(), for a caller that wants another kind of first build. One
 * sets up `engine->builder`. The other compiles everything, and reads the program's units and plan.
 */
void baseline_start_builder(struct engine *engine);
bool baseline_read_project(struct engine *engine);

#endif
