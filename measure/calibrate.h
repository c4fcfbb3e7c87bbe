/* Runs the workloads on the plain build, to learn what they produce and how they can be timed. */
#ifndef MLCC_MEASURE_CALIBRATE_H
#define MLCC_MEASURE_CALIBRATE_H

#include "measure/workload.h"

/* Fills in `workloads`, whose request, session and artifacts are set. `must_be_timed` refuses a
 * workload that is too short to time. `used` gets a flag for each linked artifact that says whether
 * the workloads may run it. On failure, the last error has the cause and the cure. */
bool calibrate(struct workloads *workloads, bool must_be_timed, bool *used);

#endif
