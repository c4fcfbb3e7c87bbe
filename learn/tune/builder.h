/* Runs the user's build command, and makes it compile what it must. */
#ifndef MLCC_LEARN_TUNE_BUILDER_H
#define MLCC_LEARN_TUNE_BUILDER_H

#include "base/family.h"
#include "cache/record.h"
#include "learn/tune/session.h"
#include "learn/tune/tune.h"

/* What the wrappers noted during one build. */
struct journal {
    struct record *records;
    size_t count;
};

/* A source, and what the build compiles it to. */
struct build_step {
    const char *source; /* absolute, like the outputs */
    struct strings outputs;
};

enum build_kind {
    BUILD_TRIAL,    /* with the session's plan */
    BUILD_TRAINING, /* the same, to write profiles */
    BUILD_FINAL,    /* with the project's plan and settings */
};

/* How a source is made out of date, from the least to the most costly. */
enum outdating { OUTDATE_BY_REMOVING, OUTDATE_BY_TOUCHING, OUTDATE_BY_CLEANING };

struct builder {
    const struct tune_request *request;
    const struct session *session;
    const char *root; /* where the plan will be */
    enum family family;
    bool threaded; /* the workload is */
    double time_limit;
    enum outdating outdating;
    void (*tick)(void *context);
    void *context;
};

/* Compiles everything as the plain compiler would. `made` gets the files that the build wrote. */
bool builder_run_plain(struct builder *builder, struct journal *journal, struct strings *made);

enum build_outcome { BUILD_DONE, BUILD_FAILED, BUILD_IMPOSSIBLE };

/* Compiles the given steps again. BUILD_FAILED may be the plan's fault; BUILD_IMPOSSIBLE is not. */
enum build_outcome builder_run(struct builder *builder, enum build_kind kind,
                               const struct build_step *steps, size_t count);

#endif
