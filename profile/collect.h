/* The one way from an instrumented build to a draft of a profile. `mlcc profile` and a tune both
 * take it; they differ only in how they build and run. Failures set the last error. */
#ifndef MLCC_PROFILE_COLLECT_H
#define MLCC_PROFILE_COLLECT_H

#include "measure/engine.h"
#include "profile/profile_writer.h"
#include "profile/samples/line_samples.h"

/* Whether a program or an object of the latest build can start threads. */
bool profile_may_have_threads(const struct engine *engine);
/* The same before any build, going by the text of the sources below `top`. */
bool profile_sources_start_threads(const char *top);
/* Call after an instrumented build. If that is so, builds again the sources whose counters are not
 * atomic. */
bool profile_make_atomic_if_threaded(struct engine *engine, void (*announce)(const char *step));

struct profile_runs {
    bool (*run)(void *context); /* runs every workload on the instrumented build */
    void *context;
    const char
        *race_warning; /* what to say if threads ran although no program starts any; or NULL */
};

struct profile_summary {
    size_t functions, functions_run;
    struct strings *warnings; /* the caller's list, which is added to */
};

/* Runs the workloads, and writes what they count to profile_draft_stem(). */
bool profile_collect(struct engine *engine, const struct profile_runs *runs,
                     struct profile_options options, struct profile_summary *summary);

/* The same from samples, after a build that has described its flow graphs. */
bool profile_infer(struct engine *engine, const struct line_samples *samples,
                   struct profile_summary *summary);

/* The compiles of the sources in `only`, or of all if that is NULL. */
struct build_step *profile_steps_of(const struct program *program, const struct strings *only,
                                    size_t *count);

/* Whether the file has one of `names`, which has spaces between its symbols. Unless `whole` is set,
 * a part of a symbol's name is enough. */
bool file_mentions_any(const char *path, const char *names, bool whole);

#endif
