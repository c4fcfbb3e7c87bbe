/* Runs the user's build command. A build tool does not know that the plan has changed, so this
 * module also makes the sources that need compiling look out of date. Failures set the last error.
 */
#ifndef MLCC_MEASURE_BUILD_BUILDER_H
#define MLCC_MEASURE_BUILD_BUILDER_H

#include "cache/feedback/record_stream.h"
#include "measure/request.h"
#include "measure/workspace/workspace.h"

/* What the calls of mlcc wrote to the trial log during one build. */
struct trial_log {
    struct call_record *calls;
    struct build_record *builds; /* of the sources that those calls analysed */
    struct link_record *links;   /* of the links that had a decision */
    size_t call_count, build_count, link_count;
};

/* The resolved path of the file that a call wrote, or NULL if it is gone or was only a configure
 * test. */
const char *trial_log_output(const struct call_record *call);

/* A source, and what the build compiles it to. */
struct build_step {
    const char *source; /* absolute, like the outputs */
    struct strings outputs;
};

enum build_kind {
    BUILD_TRIAL,        /* with the session's plan */
    BUILD_INSTRUMENTED, /* the same, but files that are to use a PGO profile write one */
    BUILD_FINAL,        /* with the project's plan and settings */
    BUILD_ORDINARY,     /* the same if the project has a plan, and else by the plain compiler */
};

/* How a source is made out of date, from the least to the most costly. */
enum outdating { OUTDATE_BY_REMOVING, OUTDATE_BY_TOUCHING, OUTDATE_BY_CLEANING };

/* How the first build, which compiles everything, is made. */
struct first_build {
    enum build_kind kind;
    struct text plan;
    const char *root; /* that the plan's paths start from */
};

struct builder {
    const struct measure_request *request;
    const struct session *session;
    const struct workspace *workspace;
    const char *root; /* where the plan will be */
    bool has_plan;    /* the project is known to have one already */
    struct first_build first;
    bool undoes_outputs;      /* what an instrumented build writes is entered in the undo log, for
                                 removal */
    bool threaded;            /* the workload has threads, so profile counters must be atomic */
    bool accepts_fallbacks;   /* in the final build, as every later build does */
    double time_limit;        /* seconds for one build; 0 for none */
    enum outdating outdating; /* the cheapest way that has not failed yet */
    const struct trial_log *plain; /* the log of the plain build */
    bool found_new_source;         /* a trial has compiled a source that the plain build did not */
    void (*tick)(void *context);
    void *context;
};

/* The changes to the environment for a build of that kind. */
struct strings builder_environment(const struct builder *builder, enum build_kind kind);

/* Runs the build as the user would, with nothing made out of date. It cleans first if the other
 * builds do. */
bool builder_update(const struct builder *builder);

/* Brings the workspace up to date, and then compiles everything in it as `builder->first` says.
 * `seconds` gets the time that this last part took. */
bool builder_run_plain(struct builder *builder, struct trial_log *trial_log, double *seconds);
/* The files that the build with that log has written since `since`. There may be repeats. */
struct strings builder_files_made(const struct builder *builder, const struct trial_log *trial_log,
                                  struct timespec since);

/* The log of the build that ran last. */
struct trial_log builder_latest_log(const struct builder *builder);

/* A sentence for each call of the log that fell back to the plain compiler. */
struct strings trial_log_fallbacks(const struct trial_log *trial_log);

enum build_outcome { BUILD_DONE, BUILD_FAILED, BUILD_IMPOSSIBLE };

/* Runs the build so that it compiles the given steps again, and fills in `log`. BUILD_FAILED may be
 * the plan's fault. BUILD_IMPOSSIBLE is not, so no other plan need be tried. */
enum build_outcome builder_run(struct builder *builder, enum build_kind kind,
                               const struct build_step *steps, size_t count, struct trial_log *log);

/* Repeats a compile of the plain build as a trial, without the build tool, with another compiler
 * and with more options after its own. The object is thrown away. */
bool builder_compile_alone(const struct builder *builder, const struct call_record *call,
                           const char *compiler, const char *options, struct trial_log *log);

#endif
