#include "tune/pgo_run.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "profile/collect.h"
#include "profile/gaps.h"

#include <math.h>

static struct hash hash_counts(const struct tuner *tuner)
{
    struct hash contents = {0};
    file_hash(profile_file(profile_draft_stem(&tuner->engine->session), PROFILE_COUNTS_FILE),
              &contents);
    return contents;
}

struct instrumented_runs {
    struct tuner *tuner;
    bool could_not_run; /* which ends the tune, as a workload that fails does not */
};

static bool run_workloads(void *context)
{
    struct instrumented_runs *const runs = context;
    for (size_t i = 0; i < runs->tuner->request->measure.runs.count; i++) {
        struct run run;
        runs->could_not_run =
            !workload_run(&runs->tuner->engine->workloads, i, NULL, SAMPLING_NONE, &run);
        if (runs->could_not_run)
            return false;
        if (run.failure)
            return error_set("the workload failed on the instrumented build: %s", run.failure);
    }
    return true;
}

/* Sets `failure` to why there is no profile, if there is none. Returns false if the tune cannot go
 * on. */
static bool collect_profile(struct tuner *tuner, const struct variant *variant, bool shrinks_unrun,
                            const char **failure)
{
    const struct session *const session = &tuner->engine->session;
    if (!directory_remove(profile_folder(session_path(session, PLAN_FILE))) ||
        !counted_clear(session))
        return false;
    /* The plain build is there to look at, so no source needs to be instrumented twice. */
    tuner->engine->builder.threaded |= profile_may_have_threads(tuner->engine);
    const enum build_outcome outcome =
        engine_build_in_tree(tuner->engine, variant, BUILD_INSTRUMENTED);
    if (outcome == BUILD_FAILED)
        *failure = gaps_explain_build_failure(error_last());
    if (outcome == BUILD_IMPOSSIBLE ||
        !artifacts_take_snapshot(&tuner->engine->artifacts,
                                 session_path(session, "builds/instrumented")))
        return false;
    struct instrumented_runs state = {.tuner = tuner};
    const struct profile_runs runs = {
        run_workloads, &state,
        "a library started threads, which may have lost some of the profile's counts"};
    struct profile_summary summary = {.warnings = &tuner->result->warnings};
    if (!**failure &&
        !profile_collect(tuner->engine, &runs,
                         (struct profile_options){.mark_unrun = shrinks_unrun}, &summary))
        *failure = string_copy(error_last());
    if (state.could_not_run)
        return false;
    tuner->result->functions_seen.all = summary.functions;
    tuner->result->functions_seen.run = summary.functions_run;
    return !session_is_short_of_room(&tuner->engine->session, "") || error_set("the disk is full");
}

/* A rerun may find that another tune has since replaced the profiles. */
static const char *lookup_or_run_pgo(struct tuner *tuner, const struct variant *variant,
                                     bool shrinks_unrun)
{
    struct hash key = {0};
    struct unpacker result;
    hash_add_string(&key, "pgo run");
    hash_add_number(&key, shrinks_unrun);
    for (size_t i = 0; i < tuner->engine->program.unit_count; i++)
        hash_add_number(&key, variant->files[i] != NULL);
    tuner->engine->pgo_profile = hash_counts(tuner);
    while (checkpoint_lookup(&tuner->engine->checkpoint, key, &result)) {
        if (!hash_equal(unpack_hash(&result), tuner->engine->pgo_profile))
            continue;
        tuner->result->functions_seen.all = unpack_number(&result, 4);
        tuner->result->functions_seen.run = unpack_number(&result, 4);
        return string_copy(unpack_string(&result));
    }
    const char *failure = "";
    if (!collect_profile(tuner, variant, shrinks_unrun, &failure))
        engine_stop(tuner->engine);
    struct text text = {0};
    tuner->engine->pgo_profile = hash_counts(tuner);
    pack_hash(&text, tuner->engine->pgo_profile);
    pack_number(&text, tuner->result->functions_seen.all, 4);
    pack_number(&text, tuner->result->functions_seen.run, 4);
    pack_string(&text, failure);
    if (!engine_has_stopped(tuner->engine) &&
        !checkpoint_store(&tuner->engine->checkpoint, key, &text, &result))
        engine_stop(tuner->engine);
    return failure;
}

const char *pgo_run(struct tuner *tuner, struct variant *variant)
{
    const struct program *const program = &tuner->engine->program;
    /* That code never ran is no evidence that other inputs will not need it. */
    const bool shrinks_unrun = !isinf(tuner->request->most_size);
    const bool partial = program->family == FAMILY_GCC && !shrinks_unrun;
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].live && !program->units[i].pinned)
            variant->files[i] = choices_with(choices_with(variant->files[i], KNOB_PROFILE, 1),
                                             KNOB_PARTIAL_TRAINING, partial);
    const char *const failure = lookup_or_run_pgo(tuner, variant, shrinks_unrun);
    tuner->engine->counts.builds++;
    tuner->result->functions_seen.counted = tuner->result->functions_seen.all > 0;
    return *failure ? failure : NULL;
}

void pgo_keep_branches(struct tuner *tuner)
{
    const struct session *const session = &tuner->engine->session;
    if (!profile_add_branches(session, profile_draft_stem(session)))
        engine_stop(tuner->engine);
}
