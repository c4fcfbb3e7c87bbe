/* The measuring engine, which tuning, collection and evolution share. It builds candidates of one
 * program and keeps a snapshot of each. baseline.h starts it, and ab_test.h compares its builds.
 *
 * A step that cannot go on stops the engine. Every later step then does nothing, so a caller need
 * only ask engine_has_stopped() at the end. */
#ifndef MLCC_MEASURE_ENGINE_H
#define MLCC_MEASURE_ENGINE_H

#include "measure/build/inputs.h"
#include "measure/build/unit_states.h"
#include "measure/build/variant.h"
#include "measure/checkpoint.h"
#include "measure/workload.h"

/* One build of the program. Its arrays have an entry for each of the program's functions. */
struct build {
    struct variant variant;
    struct hash key;     /* of the plan and the PGO profile that it was built with */
    const char *failure; /* why it failed to build or to run, or NULL */
    double cost;         /* the seconds that building it took */

    struct hash code;        /* of the .text sections of what the workloads run */
    uint64_t size;           /* of those sections, in bytes */
    uint64_t function_bytes; /* the same without the padding between functions */
    uint64_t *sizes, *codes; /* each function's bytes, and a hash of its instructions */

    /* The record of a program's link, or else a library's, if the variant has choices for links and
     * the build ran one. Its `choices` are those that took effect. */
    struct link_record link;
    uint64_t peak_kb; /* 0 until measure/memory.h has measured it */

    /* Sums over all of its runs so far. The total includes samples outside the functions. */
    double *samples;
    double sample_total;

    const char *snapshot; /* the folder with copies of its programs and libraries */
    uint64_t last_use;    /* 0 while that folder does not exist */
};

/* The hash of a function's instructions, as feedback records spell it. */
const char *build_function_code(const struct build *build, size_t function);

struct engine {
    /* Set by the caller, who also opens the session and the workspace. */
    const struct measure_request *request;
    struct session session;
    struct workspace workspace;
    void (*tick)(void *context); /* called often, to show progress; may be NULL */
    void *context;

    /* Known from the plain build and its first runs. */
    struct builder builder;
    struct trial_log plain_log;
    struct inputs inputs;
    struct artifacts artifacts;
    struct program program;
    struct workloads workloads;
    bool *used;    /* for each linked artifact, whether the workloads run it */
    bool for_size; /* else the objective is speed */

    struct checkpoint checkpoint;
    struct build **builds; /* those that engine_build() has made; the first is the plain one */
    size_t build_count;
    size_t most_snapshots;
    uint64_t uses; /* how often a snapshot has been asked for */
    struct unit_state *unit_states;
    bool link_decided; /* the programs in the workspace have choices that their objects lack */
    const struct choices *link_choices; /* the variant's, with which they were last linked */
    bool cannot_relink;                 /* the build links only when an object has changed */
    struct unpacker overlapped;   /* pairs that ran during the latest build; see timed_pair.h */
    struct hash pgo_profile;      /* of the files that builds with a profile read */
    const char *scratch_snapshot; /* that of engine_build_plan() */

    double whole_cost; /* seconds to build everything */
    double pair_cost;  /* seconds to run all timed workloads once on each of two builds */
    double noise;      /* the variance of the log of such a pair's ratio */
    struct {
        size_t builds, pairs, failures;
    } counts;

    /* Why the plain build or its workloads cannot be measured, each with its cure. The caller may
     * add some before baseline_establish(), which then fails, but first finds the others. It leaves
     * one of them in the last error, and the rest here. */
    struct strings obstacles;
    bool lacks_program; /* the plain build works, but makes nothing that mlcc can change */
    struct text error;  /* why it stopped; empty until then */
};

/* Stops the engine, with the last error as the cause, unless it has stopped before. Returns false.
 */
bool engine_stop(struct engine *engine);
bool engine_has_stopped(const struct engine *engine);

/* Notes in the undo log that this process is alive, and calls `tick`. `context` is the engine. */
void engine_tick(void *context);

/* For baseline.c: adds the build that is in the workspace as the plain one. */
void engine_add_plain(struct engine *engine);

/* Returns the build of a variant, which the engine owns, and makes it unless it has before. Never
 * NULL: see its `failure`. The result outlasts any arena mark only if it was made before that mark.
 */
struct build *engine_build(struct engine *engine, const struct variant *variant);

/* Builds with any plan, for a caller that tries each one once. `units` has a flag for each unit
 * that is to be compiled even if the plan asks nothing new of it, and `log` gets the records of
 * those compiles. The result can be run until the next call, and the engine keeps no memory of it.
 */
struct build engine_build_plan(struct engine *engine, struct plan *plan, const bool *units,
                               struct trial_log *log);

/* Builds it again if its snapshot has been dropped to save room. False if the engine has stopped.
 */
bool engine_fetch(struct engine *engine, struct build *build);

/* Builds a variant in the workspace, and takes no snapshot. BUILD_FINAL needs a closed workspace.
 */
enum build_outcome engine_build_in_tree(struct engine *engine, const struct variant *variant,
                                        enum build_kind kind);

#endif
