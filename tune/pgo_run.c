#include "tune/pgo_run.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "predict/decision/pgo_profile.h"
#include "tune/pgo_merge.h"

#include <string.h>

const char *training_folder(const struct lab *lab)
{
    return profile_folder(session_path(&lab->session, PLAN_FILE));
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

/* `failure` gets why it came to nothing. False if the tune cannot go on. */
static bool train(struct lab *lab, const struct candidate *candidate, const char **failure)
{
    if (!directory_remove(training_folder(lab)))
        return false;
    const enum build_outcome outcome = lab_build_in_tree(lab, candidate, BUILD_TRAINING);
    if (outcome == BUILD_FAILED && strstr(error_last(), "__gcov"))
        *failure = "the build links without mlcc; make mlcc its compiler, or with CMake's launcher "
                   "also set CMAKE_C_LINKER_LAUNCHER";
    else if (outcome == BUILD_FAILED && strstr(error_last(), "libclang_rt.profile"))
        *failure = "Clang's profile library is missing; install its libclang-rt-dev package";
    else if (outcome == BUILD_FAILED)
        *failure = string_format("the build that counts failed: %s", error_last());
    /* The build may have run tools of its own, which do not count. */
    if (outcome == BUILD_IMPOSSIBLE || !counts_clear(&lab->program, training_folder(lab)) ||
        !products_take_snapshot(&lab->products, session_path(&lab->session, "builds/training")))
        return false;
    for (size_t i = 0; !**failure && i < lab->request->runs.count; i++) {
        struct run run;
        if (!workload_run(&lab->workloads, i, NULL, SAMPLING_NONE, &run))
            return false;
        if (run.failure)
            *failure =
                string_format("the workload failed on the build that counts: %s", run.failure);
    }
    if (!counts_finish(&lab->program, training_folder(lab)) && !**failure)
        *failure = string_copy(error_last());
    return !session_is_short_of_room(&lab->session, "") || error_set("the disk is full");
}

/* A rerun may find that another tune has since replaced the profiles. */
static const char *recall_or_train(struct lab *lab, const struct candidate *candidate)
{
    struct hash question = {0};
    struct unpacker answer;
    hash_add_string(&question, "training");
    for (size_t i = 0; i < lab->program.unit_count; i++)
        hash_add_number(&question, candidate->files[i] != NULL);
    lab->profile = hash_folder(training_folder(lab));
    while (memo_recall(&lab->memo, question, &answer))
        if (hash_equal(unpack_hash(&answer), lab->profile))
            return string_copy(unpack_string(&answer));
    const char *failure = "";
    if (!train(lab, candidate, &failure))
        lab_stop(lab);
    struct text text = {0};
    lab->profile = hash_folder(training_folder(lab));
    pack_hash(&text, lab->profile);
    pack_string(&text, failure);
    if (!lab_has_stopped(lab) && !memo_note(&lab->memo, question, &text, &answer))
        lab_stop(lab);
    return failure;
}

const char *training_run(struct lab *lab, struct candidate *candidate)
{
    const struct program *const program = &lab->program;
    const struct decision *const profiled = decision_with(NULL, FILE_KNOB_PROFILE, 1);
    for (size_t i = 0; i < program->unit_count; i++)
        candidate->files[i] = program->units[i].live && !program->units[i].pinned ? profiled : NULL;
    const char *const failure = recall_or_train(lab, candidate);
    lab->result->builds++;
    if (*failure)
        return failure;
    struct strings names = {0};
    directory_list(training_folder(lab), &names);
    for (size_t i = 0; i < program->unit_count; i++) {
        size_t found = 0;
        while (found < names.count && !profile_is_of(names.items[found], program->units[i].name))
            found++;
        if (found == names.count)
            candidate->files[i] = NULL;
    }
    return candidate_has(program, candidate, FILE_KNOB_PROFILE)
               ? NULL
               : "the workload wrote no profile: a program must end by exit(), not by _exit() or a "
                 "signal";
}
