/* What the measuring engine is to build and run. */
#ifndef MLCC_MEASURE_REQUEST_H
#define MLCC_MEASURE_REQUEST_H

#include "base/project.h"
#include "measure/metric.h"

/* All commands are for the shell, and start in the session's top folder. */
struct measure_request {
    /* The user's project. NULL for a disposable tree, which has no plan and no settings. */
    const struct project *project;
    const char *build;
    const char *clean;         /* removes what the build made; may be NULL */
    struct strings runs;       /* the workloads that are timed */
    struct strings check_runs; /* workloads that only validate a build */
    const char *check;         /* reads a run's output and says whether it is right; may be NULL */
    struct strings outputs;    /* files that the workloads write, and that must not change */
    struct metric metric;
    bool needs_metric; /* a workload that is timed must print one */
    const char *serve; /* a server for the workloads, which is measured in their place; or NULL */
    const char *ready; /* succeeds once that server is ready; may be NULL */
    const char *clock; /* "cpu", "wall", or NULL to choose */
    const char *objective; /* "speed", "size", or NULL to follow the build's options */
    double time_limit;     /* seconds, for a command whose usual duration is not yet known */
    /* Changes to the environment of builds, as in struct child. They override the engine's own,
     * and the caller may add to them between builds. */
    struct strings environment;
    /* Normally NULL. Otherwise the absolute path of the one program that the workloads run. Each
     * of them is then given the path of a copy as a last argument. They must be single-threaded
     * and write no files, because they are always paired, with no mount namespace. */
    const char *executable;
    /* Whether two files' static functions of one name are measured apart. That is only possible
     * if no candidate uses LTO. */
    bool separate_statics;
};

#endif
