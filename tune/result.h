/* What a tune found, for the report and for --json. */
#ifndef MLCC_TUNE_RESULT_H
#define MLCC_TUNE_RESULT_H

#include "base/text.h"
#include "measure/build/everyday_command.h"
#include "measure/interval.h"
#include "measure/timing_method.h"
#include "predict/options/choices.h"

enum stage_status { STAGE_SKIPPED, STAGE_DROPPED, STAGE_KEPT };

static inline const char *stage_status_name(enum stage_status status)
{
    static const char *const names[] = {"skipped", "dropped", "kept"};
    return names[status];
}

/* A stage's figures are against the plain build. They come from the runs that chose its winner, so
 * they are biased upwards. Only the interval of struct tune_result is a claim. */
struct tune_stage {
    const char *name;
    enum stage_status status;
    const char *note;         /* or NULL */
    struct interval interval; /* all zeros if it was not timed */
    double size_ratio;
    size_t builds;
    double seconds;
};

/* What the search by function found for one function. The figures are against the same function
 * before that search. */
struct tune_function {
    const char *unit, *name;
    const struct choices *choices; /* NULL if it is left as it is */

    double share;             /* of the time, or of the bytes for the size objective */
    struct interval interval; /* all zeros if unknown */
    uint64_t size_before, size_after;
};

/* A build that ran, against the plain one. Like a stage's, its figures are no claim. */
struct tune_candidate {
    const char *stage;
    double seconds; /* into the tune */
    double speedup, size_ratio;
    bool won; /* it became the best build so far */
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
    double score; /* its metric on the plain build, from validation; 0 if there is none */
};

/* Why nothing won. */
enum tune_cause {
    CAUSE_NO_GAIN,
    CAUSE_NOISE,
    CAUSE_OUTSIDE,
    CAUSE_BUDGET,
    CAUSE_REFUSED, /* the best candidate failed a check */
};

struct tune_result {
    const char *plan;   /* its path, or NULL if none was written */
    const char *reason; /* why no plan was written */
    enum tune_cause cause;
    const char *advice;         /* what to do about that */
    const char *requirement;    /* the instruction set that the plan needs, or NULL */
    struct strings libraries;   /* the shared allocators that its programs need */
    const struct choices *link; /* what the winner has for its links, besides LTO; or NULL */
    uint64_t peak_kb[2];        /* of the plain build and of the winner; zeros if not measured */
    const char *link_advice;    /* on what else to allow, or NULL */
    struct everyday_command everyday_command;
    struct strings obstacles; /* if the tune could not start: those besides the last error */
    struct metric metric;
    bool checked;     /* the workloads' output was compared or checked */
    double own_share; /* of the time, that is in the program's own code */
    double budget;
    /* How many of the program's functions ran, by a profile; or if there is none, had samples. */
    struct {
        size_t run, all;
        bool counted;
    } functions_seen;
    const char *objective;
    const char *program, *root; /* its name in records, and the folder of its plan */
    struct strings files;       /* its sources, and what its build makes */
    struct interval interval;   /* of the best candidate, from validation; 1 if there was none */
    struct interval alone;      /* the same without pairing; all zeros if not measured */
    double size_ratio;
    size_t builds, pairs, validation_pairs, failures;
    double seconds;
    size_t resumed; /* measurements that an earlier, interrupted tune had made */
    struct timing_method method;
    struct tune_stage *stages;
    struct tune_function *functions;
    struct tune_workload *workloads;
    struct tune_candidate *candidates; /* in the order of their time */
    struct tune_hotspot *hotspots;     /* the hottest first */
    size_t stage_count, function_count, workload_count, candidate_count, hotspot_count;
    struct strings warnings;
    size_t announced; /* how many of them, from the first on, the request's `announce` has had */
    bool private_workspace; /* else the tune worked in the user's tree */
    struct strings changed; /* inputs of the build that are no longer as they were measured */
};

#endif
