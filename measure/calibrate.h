/* Runs the workloads on the plain build, to learn what they produce and whether they can be
 * measured. */
#ifndef MLCC_MEASURE_CALIBRATE_H
#define MLCC_MEASURE_CALIBRATE_H

#include "measure/workload.h"

struct calibration {
    struct workloads *workloads; /* the caller sets its request, session and artifacts */
    bool must_be_timed;          /* a workload that is too short to time is refused */
    /* Gets a flag for each linked artifact that says whether the workloads may run it. NULL if the
     * build is of no use, so that the workloads are only to be checked. */
    bool *used;
    struct strings *obstacles; /* gets a sentence for each, with its cause and its cure */
};

/* Fills in the workloads, and unless there is an obstacle, their method. Returns false, with the
 * last error, only if a run could not be made. */
bool calibrate(const struct calibration *calibration);

#endif
