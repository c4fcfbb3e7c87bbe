/* Tuning: builds a project in many ways, times its workloads, and writes the plan that wins.
 * docs/tuning.md describes the method, and docs/architecture.md how this folder is divided. */
#ifndef MLCC_TUNE_TUNE_H
#define MLCC_TUNE_TUNE_H

#include "base/project.h"
#include "measure/interval.h"
#include "measure/run/samples.h"
#include "tune/search/search_state.h"

struct tune_progress {
    const char *stage;
    double seconds_left;
    size_t builds;
    struct interval best; /* all zeros until something has been measured */
};

struct tune_request {
    const struct project *project;     /* that of the current folder */
    const char *build, *clean, *check; /* shell commands; the last two may be NULL */
    struct strings runs, check_runs;   /* likewise */
    struct strings outputs;            /* files that the workloads write */
    const char *objective;             /* "speed", "size", or NULL to follow the build */
    double budget;                     /* seconds */
    double most_size;                  /* as a factor of the plain build's; may be INFINITY */
    bool pgo, lto;
    enum strategy strategy;
    uint64_t seed;
    void (*show)(const struct tune_progress *progress); /* called often */
};

enum stage_status { STAGE_SKIPPED, STAGE_DROPPED, STAGE_KEPT };

static inline const char *stage_status_name(enum stage_status status)
{
    static const char *const names[] = {"skipped", "dropped", "kept"};
    return names[status];
}

/* Figures are against the plain build, and come from the runs that chose: they guide, but only the
 * verdict is a claim. */
struct tune_stage {
    const char *name;
    enum stage_status status;
    const char *note;         /* or NULL */
    struct interval interval; /* all zeros if it was not timed */
    double size_ratio;
    size_t builds;
    double seconds;
};

/* Against the same function before the search by function. */
struct tune_function {
    const char *unit, *name;
    const struct choices *choices; /* NULL if it is left as it is */

    double share;             /* of the time, or of the bytes for the size objective */
    struct interval interval; /* all zeros if unknown */
    uint64_t size_before, size_after;
};

/* A build that ran, against the plain one. Like a stage's, its figures only guide. */
struct tune_candidate {
    const char *stage;
    double seconds; /* into the tune */
    double speedup, size_ratio;
    bool won; /* its contest */
};

/* One of the functions that the plain build spends most time in. */
struct tune_hotspot {
    const char *unit, *name;
    double share;
};

struct tune_workload {
    const char *command;
    bool only_checked;
    struct interval interval; /* all zeros if it was not timed */
};

struct tune_method {
    enum sampling sampling;
    bool by_function; /* else the search is by file */
    bool namespaces;  /* else builds are swapped in place */
    bool paired;      /* else runs alternate */
    bool wall_clock;  /* else CPU time */
    const char *why;  /* that runs are not paired, or NULL */
};

struct tune_result {
    const char *plan;   /* its path, or NULL if none was written */
    const char *reason; /* why not */
    const char *objective;
    const char *program, *root; /* its name in records, and the folder of its plan */
    struct strings files;       /* its sources and products */
    struct interval interval;   /* the verdict on the best candidate; 1 if there was none */
    struct interval alone;      /* the same without pairing; all zeros if not measured */
    double size_ratio;
    size_t builds, pairs, validation_pairs, failures;
    double seconds;
    size_t resumed; /* measurements that an earlier, interrupted tune had made */
    struct tune_method method;
    struct tune_stage *stages;
    struct tune_function *functions;
    struct tune_workload *workloads;
    struct tune_candidate *candidates; /* in the order of their time */
    struct tune_hotspot *hotspots;     /* the hottest first */
    size_t stage_count, function_count, workload_count, candidate_count, hotspot_count;
    struct strings warnings;
    bool private_workspace; /* else the tune worked in the user's tree */
    struct strings changed; /* inputs of the build that are no longer as they were measured */
};

/* Fails with the cause and the cure in the last error. Either way, the tree holds no trial.
 * May return in a child process, whose exit status the calling process then takes as its own. */
bool tune(const struct tune_request *request, struct tune_result *result);

#endif
