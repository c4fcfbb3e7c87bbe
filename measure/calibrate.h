/* Runs the workloads on the plain build, to learn what they produce and how they can be timed. */
#ifndef MLCC_MEASURE_CALIBRATE_H
#define MLCC_MEASURE_CALIBRATE_H

#include "measure/workload.h"

/* Fills in `workloads`, whose first three members are set. `used` gets a flag for each linked
 * product: whether the workloads may run it. Fails with the cause and the cure. */
bool calibrate(struct workloads *workloads, bool must_be_timed, bool *used);

#endif
