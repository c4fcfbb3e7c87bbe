/* What the user asks of `mlcc profile`. */
#ifndef MLCC_PROFILE_PROFILING_REQUEST_H
#define MLCC_PROFILE_PROFILING_REQUEST_H

#include "measure/request.h"

struct profiling_request {
    struct measure_request measure; /* its project, commands and objective count */
    bool add;                       /* to the project's counts */
    bool only_instruments;          /* and leaves the tree with its counters */
    struct strings from;            /* folders with the counts of such a build, in place of runs */
    struct strings sample_files;    /* of perf, in place of those */
    struct consent consent;
    enum counters_kind { COUNTERS_AS_NEEDED, COUNTERS_ATOMIC, COUNTERS_PLAIN } counters;
    bool stdout_to_stderr; /* for the workloads */
    void (*announce)(const char *step);
    /* Called often during a build, with the sources so far. `total` is 0 if it is not known. */
    void (*show_build)(size_t compiled, size_t total);
};

#endif
