#include "measure/baseline.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/file_time.h"
#include "base/trial_protocol.h"
#include "predict/decision/plan_update.h"
#include "measure/calibrate.h"
#include "measure/build/extent.h"
#include "tune/plan_edits.h"

#include <unistd.h>

/* Until pairs of this workload have shown their own. */
static const double paired_noise = 0.01, alternating_noise = 0.04;

static void add_strings(struct hash *hash, const struct strings *list)
{
    hash_add_number(hash, list->count);
    for (size_t i = 0; i < list->count; i++)
        hash_add_string(hash, list->items[i]);
}

/* Covers all that a measurement depends on. The budget and the options that only steer the search
 * are left out, so that a rerun may change them. */
static const char *checkpoint_path(const struct tuner *tuner)
{
    const struct tune_request *const request = tuner->request;
    const struct tune_method *const method = &tuner->workloads.method;
    struct hash key = {0};
    hash_add_string(&key, string_format("%s %d %d %d %d", MLCC_VERSION, method->sampling,
                                        method->paired, method->wall_clock, tuner->for_size));
    hash_add_string(&key, request->build);
    hash_add_string(&key, request->check);
    add_strings(&key, &request->runs);
    add_strings(&key, &request->check_runs);
    add_strings(&key, &request->outputs);
    add_strings(&key, &tuner->artifacts.paths);
    hash_add(&key, tuner->program.sources);
    hash_add(&key, inputs_hash(&tuner->inputs));
    for (size_t i = 0; i < tuner->artifacts.linked; i++) {
        struct object object = {0};
        object_read_path(tuner->artifacts.paths.items[i], false, &object);
        hash_add_number(&key, object.text_size);
    }
    for (size_t i = 0; !request->check && i < tuner->workloads.count; i++) {
        hash_add(&key, tuner->workloads.items[i].printed);
        hash_add_bytes(&key, tuner->workloads.items[i].written,
                       request->outputs.count * sizeof(struct hash));
    }
    return session_path(&tuner->session, string_format("memo-%s", hash_to_string(key)));
}

/* What the search starts from varies a little from one try to the next, so the first try's stands.
 */
static bool settle(struct tuner *tuner, double started, double build_seconds)
{
    const struct hash question = {0, 1};
    struct unpacker answer;
    checkpoint_open(checkpoint_path(tuner), started, &tuner->checkpoint);
    if (!checkpoint_lookup(&tuner->checkpoint, question, &answer)) {
        struct text text = {0};
        pack_float(&text, (float)build_seconds);
        for (size_t i = 0; i < tuner->workloads.count; i++)
            pack_float(&text, (float)tuner->workloads.items[i].seconds);
        for (size_t i = 0; i < tuner->artifacts.linked; i++)
            pack_number(&text, tuner->used[i], 1);
        if (!checkpoint_store(&tuner->checkpoint, question, &text, &answer))
            return false;
    }
    tuner->whole_cost = unpack_float(&answer);
    for (size_t i = 0; i < tuner->workloads.count; i++) {
        tuner->workloads.items[i].seconds = unpack_float(&answer);
        tuner->pair_cost +=
            i < tuner->request->runs.count ? 2.1 * tuner->workloads.items[i].seconds + 0.005 : 0;
    }
    for (size_t i = 0; i < tuner->artifacts.linked; i++)
        tuner->used[i] = unpack_number(&answer, 1);
    const double noise = tuner->workloads.method.paired ? paired_noise : alternating_noise;
    tuner->noise = noise * noise;
    tuner->builder.time_limit = 120 + 30 * tuner->whole_cost;
    return true;
}

static bool read_functions(struct tuner *tuner, const struct trial_log *trial_log)
{
    struct object *files = NULL;
    size_t count = 0;
    bool stripped = false;
    for (size_t i = 0; i < tuner->artifacts.linked; i++) {
        if (!tuner->used[i])
            continue;
        if (!object_read_path(tuner->artifacts.paths.items[i], false, ARENA_PUSH(files, count)))
            return false;
        stripped |= files[count - 1].stripped;
    }
    program_read_functions(trial_log, files, count, &tuner->program);
    struct tune_method *const method = &tuner->workloads.method;
    if (stripped)
        method->sampling = SAMPLING_NONE;
    method->by_function = !stripped && (tuner->for_size || method->sampling != SAMPLING_NONE);
    return tuner->program.function_count > 0 ||
           error_set("what the workload runs has no function that was compiled through mlcc; "
                     "build with MLCC_LOG=FILE to see why");
}

static bool load_model(struct tuner *tuner)
{
    const char *const path = model_path(tuner->request->project);
    struct model *const model = path ? arena_alloc(1, sizeof *model) : NULL;
    tuner->model = model;
    return !path || model_load(path, model, &(struct hash){0}) ||
           error_set("%s; see 'mlcc doctor'", error_last());
}

static bool add_folders(struct workspace *workspace, const struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (!workspace_add(workspace, folders->items[i]))
            return false;
    return true;
}

/* Only a build shows where it writes. If that is outside the workspace, the workspace grows and the
 * build is repeated, since nothing there had been made out of date. */
static bool build_in_workspace(struct tuner *tuner, double *seconds)
{
    enum { MOST_ROUNDS = 4 };
    struct strings folders = extent_of_command(tuner->request->build, tuner->session.top);
    strings_add(&folders, tuner->session.top);
    strings_sort(&folders);
    for (int round = 0; folders.count > 0 && round < MOST_ROUNDS; round++) {
        if (!add_folders(&tuner->workspace, &folders))
            return false;
        if (!builder_run_plain(&tuner->builder, &tuner->trial_log, seconds)) {
            tuner->workspace.unusable = true;
            return error_set("the plain build fails, so mend that first: %s", error_last());
        }
        folders = extent_of_outputs(&tuner->workspace, &tuner->trial_log);
    }
    return true;
}

/* Takes in the sources of a build that runs in a folder of its own. Tunes that would write the same
 * plan exclude each other even if they build in different folders. */
static bool add_project(struct tuner *tuner)
{
    const char *const root = tuner->program.root;
    const struct strings folders = extent_of_sources(&tuner->workspace, &tuner->trial_log, root);
    if (!add_folders(&tuner->workspace, &folders))
        return false;
    return workspace_covers(&tuner->workspace, root) || folder_is_shared(root) ||
           tree_lock_add(&tuner->session.tree_lock, root);
}

/* The plan is hashed before it is read again, so that no edit can fall between the two unseen. */
static bool read_project(struct tuner *tuner)
{
    if (!program_read_units(&tuner->builder, &tuner->trial_log, &tuner->program) ||
        !plan_can_update(tuner->program.plan_path) || !add_project(tuner))
        return false;
    tuner->plan_hash = plan_file_hash(tuner->program.plan_path);
    tuner->builder.has_plan = file_is_regular(tuner->program.plan_path);
    return program_read_units(&tuner->builder, &tuner->trial_log, &tuner->program);
}

static bool build_plain(struct tuner *tuner, double *seconds)
{
    const struct timespec started = file_time_now();
    tuner->builder = (struct builder){.request = tuner->request,
                                      .session = &tuner->session,
                                      .workspace = &tuner->workspace,
                                      .has_plan = tuner->request->project->plan_path != NULL,
                                      .tick = tuner_show_progress,
                                      .context = tuner};
    if (!build_in_workspace(tuner, seconds) || !read_project(tuner))
        return false;
    const struct strings made = builder_files_made(&tuner->builder, &tuner->trial_log, started);
    if (!artifacts_keep(&tuner->workspace, &made, &tuner->artifacts))
        return false;
    tuner->inputs = inputs_collect(&tuner->workspace, &tuner->artifacts.paths, started);
    tuner->builder.root = tuner->program.root;
    if (tuner->artifacts.linked == 0)
        return error_set("the build '%s' links no program or shared library; it must also link "
                         "what the workload runs",
                         tuner->request->build);
    /* Where the plain build is not what the user's own build makes, it must not pass for that. */
    const bool unstripped = unlink(session_path(&tuner->session, TRIAL_UNSTRIPPED)) == 0;
    return artifacts_outdate_on_undo(&tuner->artifacts, &tuner->workspace,
                                     tuner->builder.has_plan ? tuner->artifacts.paths.count
                                     : unstripped            ? tuner->artifacts.linked
                                                             : 0);
}

bool baseline_establish(struct tuner *tuner)
{
    const double started = tuner->checkpoint.since = clock_seconds();
    double build_seconds = 0;
    if (!load_model(tuner) || !build_plain(tuner, &build_seconds))
        return false;
    tuner->for_size = string_equal(
        tuner->request->objective ? tuner->request->objective : tuner->program.objective, "size");
    tuner->used = arena_alloc(tuner->artifacts.linked, sizeof *tuner->used);
    tuner->workloads = (struct workloads){
        .request = tuner->request, .session = &tuner->session, .artifacts = &tuner->artifacts};
    const bool calibrated = calibrate(&tuner->workloads, !tuner->for_size, tuner->used);
    tuner->workspace.unusable = tuner->workloads.first_run_failed;
    if (!calibrated || !settle(tuner, started, build_seconds) ||
        !read_functions(tuner, &tuner->trial_log))
        return false;
    tuner->builder.family = tuner->program.family;
    tuner->builder.threaded = tuner->workloads.threaded;
    tuner->result->builds++;
    tuner_add_plain(tuner);
    return true;
}
