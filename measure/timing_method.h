/* How the workloads are timed and sampled. It depends on what they and the machine allow. */
#ifndef MLCC_MEASURE_TIMING_METHOD_H
#define MLCC_MEASURE_TIMING_METHOD_H

#include "measure/run/samples.h"

#include <stdbool.h>

struct timing_method {
    enum sampling sampling;
    bool by_function; /* time or size can be told for each function, not just for the program */
    bool namespaces;  /* a run sees its build in a mount namespace; else it is swapped into the tree
                       */
    bool paired;      /* two builds run at once on one core; else they take turns */
    bool wall_clock;  /* else CPU time */
    bool scored;      /* some workload is measured by a metric that it prints */
    bool served;      /* a server is measured, and not the workloads */
    bool private_network; /* each run of that server has a network namespace of its own */
    bool overlaps;        /* pairs can run on one core while a build uses the others */
    const char *why;      /* the reason that runs are not paired, or NULL */
};

#endif
