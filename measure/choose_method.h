/* Chooses the least noisy way of timing that suits the workloads and this machine. */
#ifndef MLCC_MEASURE_CHOOSE_METHOD_H
#define MLCC_MEASURE_CHOOSE_METHOD_H

#include "measure/workload.h"

/* Completes `workloads->method`, once each workload has run twice on the plain build. `waits` says
 * that one of them mostly waits. `signature` is the tree's from before those runs, as from
 * walk_signature(). Returns false, with the last error, if a run could not be made. */
bool choose_method(struct workloads *workloads, bool waits, struct hash signature);

#endif
