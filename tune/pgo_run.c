#include "tune/pgo_run.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "predict/decision/pgo_profile.h"
#include "tune/pgo_merge.h"

#include <string.h>

const char *pgo_folder(const struct tuner *tuner)
{
    return profile_folder(session_path(&tuner->engine->session, PLAN_FILE));
}

static struct hash hash_folder(const char *folder)
{
    struct strings names = {0};
    struct hash all = {0};
    directory_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct hash contents;
        file_hash(path_join(folder, names.items[i]), &contents);
        hash_add_string(&all, names.items[i]);
        hash_add(&all, contents);
    }
    return all;
}

/* Sets `failure` to why there is no profile, if there is none. Returns false if the tune cannot go
 * on. */
static bool collect_profile(struct tuner *tuner, const struct variant *variant,
                            const char **failure)
{
    if (!directory_remove(pgo_folder(tuner)))
        return false;
    const enum build_outcome outcome =
        engine_build_in_tree(tuner->engine, variant, BUILD_INSTRUMENTED);
    if (outcome == BUILD_FAILED && strstr(error_last(), "__gcov"))
        *failure = "the build links without mlcc; make mlcc its compiler, or with CMake's launcher "
                   "also set CMAKE_C_LINKER_LAUNCHER";
    else if (outcome == BUILD_FAILED && strstr(error_last(), "libclang_rt.profile"))
        *failure = "Clang's profile library is missing; install its libclang-rt-dev package";
    else if (outcome == BUILD_FAILED)
        *failure = string_format("the instrumented build failed: %s", error_last());
    /* The build may have run tools of its own, which do not count. */
    if (outcome == BUILD_IMPOSSIBLE ||
        !pgo_counts_clear(&tuner->engine->program, pgo_folder(tuner)) ||
        !artifacts_take_snapshot(&tuner->engine->artifacts,
                                 session_path(&tuner->engine->session, "builds/instrumented")))
        return false;
    for (size_t i = 0; !**failure && i < tuner->request->measure.runs.count; i++) {
        struct run run;
        if (!workload_run(&tuner->engine->workloads, i, NULL, SAMPLING_NONE, &run))
            return false;
        if (run.failure)
            *failure =
                string_format("the workload failed on the instrumented build: %s", run.failure);
    }
    if (!pgo_counts_merge(&tuner->engine->program, pgo_folder(tuner)) && !**failure)
        *failure = string_copy(error_last());
    return !session_is_short_of_room(&tuner->engine->session, "") || error_set("the disk is full");
}

/* A rerun may find that another tune has since replaced the profiles. */
static const char *lookup_or_run_pgo(struct tuner *tuner, const struct variant *variant)
{
    struct hash key = {0};
    struct unpacker result;
    hash_add_string(&key, "pgo run");
    for (size_t i = 0; i < tuner->engine->program.unit_count; i++)
        hash_add_number(&key, variant->files[i] != NULL);
    tuner->engine->pgo_profile = hash_folder(pgo_folder(tuner));
    while (checkpoint_lookup(&tuner->engine->checkpoint, key, &result))
        if (hash_equal(unpack_hash(&result), tuner->engine->pgo_profile))
            return string_copy(unpack_string(&result));
    const char *failure = "";
    if (!collect_profile(tuner, variant, &failure))
        engine_stop(tuner->engine);
    struct text text = {0};
    tuner->engine->pgo_profile = hash_folder(pgo_folder(tuner));
    pack_hash(&text, tuner->engine->pgo_profile);
    pack_string(&text, failure);
    if (!engine_has_stopped(tuner->engine) &&
        !checkpoint_store(&tuner->engine->checkpoint, key, &text, &result))
        engine_stop(tuner->engine);
    return failure;
}

const char *pgo_run(struct tuner *tuner, struct variant *variant)
{
    const struct program *const program = &tuner->engine->program;
    const struct choices *const profiled = choices_with(NULL, KNOB_PROFILE, 1);
    for (size_t i = 0; i < program->unit_count; i++)
        variant->files[i] = program->units[i].live && !program->units[i].pinned ? profiled : NULL;
    const char *const failure = lookup_or_run_pgo(tuner, variant);
    tuner->engine->counts.builds++;
    if (*failure)
        return failure;
    struct strings names = {0};
    directory_list(pgo_folder(tuner), &names);
    for (size_t i = 0; i < program->unit_count; i++) {
        size_t found = 0;
        while (found < names.count && !profile_is_of(names.items[found], program->units[i].name))
            found++;
        if (found == names.count)
            variant->files[i] = NULL;
    }
    return variant_has(program, variant, KNOB_PROFILE)
               ? NULL
               : "the workload wrote no profile: a program must end by exit(), not by _exit() or a "
                 "signal";
}
