/* Runs the user's workloads on snapshots of builds, and checks what they produce. */
#ifndef MLCC_MEASURE_WORKLOAD_H
#define MLCC_MEASURE_WORKLOAD_H

#include "measure/build/artifacts.h"
#include "measure/request.h"
#include "measure/run/pair.h"
#include "measure/timing_method.h"

struct workload {
    const char *command;
    struct hash printed;  /* a hash of its stdout on the plain build */
    struct hash *written; /* for each output file; zero if this workload leaves it alone */
    double seconds;       /* that a run alone takes on the plain build, by wall clock */
    double cpu_seconds;   /* of a run alone on the plain build, or of its server meanwhile */
    struct score score;   /* on the plain build; its count is 0 if the workload is timed instead */
};

struct workloads {
    const struct measure_request *request;
    const struct session *session;
    struct artifacts *artifacts;
    struct workload *items; /* the runs, then the check runs */
    size_t count;
    struct strings outputs; /* absolute */
    struct timing_method method;
    bool threaded;
    bool first_run_failed; /* by its exit status, on the plain build */
    bool server_has_run;   /* so its port was free, and may only be slow to become free again */
    double own_share;      /* of the time, that is in what the build made; 1 if unknown */
    bool measures_peak;    /* of each run's memory, which spoils its time */
    const char *memory_reports; /* if set, allocations are counted into this file */
    bool own_trees;             /* each side of a pair writes in a copy of the tree */
};

struct run {
    struct side side;
    const char
        *executable; /* the copy that it ran, if the request names an executable; else NULL */
    struct hash printed, *written; /* as in struct workload */
    const char *failure;           /* or NULL */
    bool wrong;                    /* the failure is in its results, not in how it ended */
    double seconds;                /* by the method's clock */
    struct score score;
};

/* Runs the workload with that index on a snapshot, or on what is in the tree if `snapshot` is NULL.
 * Returns false only if the run could not be made; `run->failure` says if it went wrong. */
bool workload_run(const struct workloads *workloads, size_t index, const char *snapshot,
                  enum sampling sampling, struct run *run);

/* The same for two snapshots, paired or in turn as the method says. `first` is the one to start
 * first. */
bool workload_run_both(const struct workloads *workloads, size_t index,
                       const char *const snapshots[2], size_t first, enum sampling sampling,
                       struct run runs[2]);

/* Whether the workloads' output is compared with the plain build's, or checked by a command. */
bool workloads_are_checked(const struct workloads *workloads);

/* With `own_trees`: where one side of a pair keeps its own copy of an absolute path. */
const char *workload_own_path(const struct workloads *workloads, size_t side, const char *path);

#endif
