/* The start of a tune: the plain build, its workloads, and what earlier tunes of it measured. */
#ifndef MLCC_MEASURE_BASELINE_H
#define MLCC_MEASURE_BASELINE_H

#include "measure/engine.h"

/* Fills in a lab whose request, result and session are set, and whose workspace is open and empty.
 */
bool baseline_establish(struct tuner *tuner);

#endif
