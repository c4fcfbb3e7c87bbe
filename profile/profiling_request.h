/* What the user asks of `mlcc profile`. */
#ifndef MLCC_PROFILE_PROFILING_REQUEST_H
#define MLCC_PROFILE_PROFILING_REQUEST_H

#include "measure/request.h"

struct profiling_request {
    struct measure_request measure; /* its project, commands and objective count */
    bool add;                       /* to the project's counts */
    bool only_instruments;          /* and leaves the tree with its counters */
    struct strings from;            /* folders with the counts of such a build, in place of runs */
    struct consent consent;
    bool threads; /* make all counters atomic, even if the programs seem to start no thread */
    bool stdout_to_stderr; /* for the workloads */
    void (*announce)(const char *step);
};

#endif
