#include "tune/baseline.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/file_time.h"
#include "base/trial_protocol.h"
#include "predict/decision/plan_update.h"
#include "tune/calibrate.h"
#include "tune/extent.h"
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
static const char *memo_path(const struct lab *lab)
{
    const struct tune_request *const request = lab->request;
    const struct tune_method *const method = &lab->workloads.method;
    struct hash key = {0};
    hash_add_string(&key, string_format("%s %d %d %d %d", MLCC_VERSION, method->sampling,
                                        method->paired, method->wall_clock, lab->for_size));
    hash_add_string(&key, request->build);
    hash_add_string(&key, request->check);
    add_strings(&key, &request->runs);
    add_strings(&key, &request->check_runs);
    add_strings(&key, &request->outputs);
    add_strings(&key, &lab->products.paths);
    hash_add(&key, lab->program.sources);
    hash_add(&key, inputs_hash(&lab->inputs));
    for (size_t i = 0; i < lab->products.linked; i++) {
        struct object object = {0};
        object_read_path(lab->products.paths.items[i], false, &object);
        hash_add_number(&key, object.text_size);
    }
    for (size_t i = 0; !request->check && i < lab->workloads.count; i++) {
        hash_add(&key, lab->workloads.items[i].printed);
        hash_add_bytes(&key, lab->workloads.items[i].written,
                       request->outputs.count * sizeof(struct hash));
    }
    return session_path(&lab->session, string_format("memo-%s", hash_to_string(key)));
}

/* What the search starts from varies a little from one try to the next, so the first try's stands.
 */
static bool settle(struct lab *lab, double started, double build_seconds)
{
    const struct hash question = {0, 1};
    struct unpacker answer;
    memo_open(memo_path(lab), started, &lab->memo);
    if (!memo_recall(&lab->memo, question, &answer)) {
        struct text text = {0};
        pack_float(&text, (float)build_seconds);
        for (size_t i = 0; i < lab->workloads.count; i++)
            pack_float(&text, (float)lab->workloads.items[i].seconds);
        for (size_t i = 0; i < lab->products.linked; i++)
            pack_number(&text, lab->used[i], 1);
        if (!memo_note(&lab->memo, question, &text, &answer))
            return false;
    }
    lab->whole_cost = unpack_float(&answer);
    for (size_t i = 0; i < lab->workloads.count; i++) {
        lab->workloads.items[i].seconds = unpack_float(&answer);
        lab->pair_cost +=
            i < lab->request->runs.count ? 2.1 * lab->workloads.items[i].seconds + 0.005 : 0;
    }
    for (size_t i = 0; i < lab->products.linked; i++)
        lab->used[i] = unpack_number(&answer, 1);
    const double noise = lab->workloads.method.paired ? paired_noise : alternating_noise;
    lab->noise = noise * noise;
    lab->builder.time_limit = 120 + 30 * lab->whole_cost;
    return true;
}

static bool read_functions(struct lab *lab, const struct journal *journal)
{
    struct object *files = NULL;
    size_t count = 0;
    bool stripped = false;
    for (size_t i = 0; i < lab->products.linked; i++) {
        if (!lab->used[i])
            continue;
        if (!object_read_path(lab->products.paths.items[i], false, ARENA_PUSH(files, count)))
            return false;
        stripped |= files[count - 1].stripped;
    }
    program_read_functions(journal, files, count, &lab->program);
    struct tune_method *const method = &lab->workloads.method;
    if (stripped)
        method->sampling = SAMPLING_NONE;
    method->by_function = !stripped && (lab->for_size || method->sampling != SAMPLING_NONE);
    return lab->program.function_count > 0 ||
           error_set("what the workload runs has no function that was compiled through mlcc; "
                     "build with MLCC_LOG=FILE to see why");
}

static bool load_model(struct lab *lab)
{
    const char *const path = model_path(lab->request->project);
    struct model *const model = path ? arena_alloc(1, sizeof *model) : NULL;
    lab->model = model;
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
static bool build_in_workspace(struct lab *lab, double *seconds)
{
    enum { MOST_ROUNDS = 4 };
    struct strings folders = extent_of_command(lab->request->build, lab->session.top);
    strings_add(&folders, lab->session.top);
    strings_sort(&folders);
    for (int round = 0; folders.count > 0 && round < MOST_ROUNDS; round++) {
        if (!add_folders(&lab->workspace, &folders))
            return false;
        if (!builder_run_plain(&lab->builder, &lab->journal, seconds)) {
            lab->workspace.unusable = true;
            return error_set("the plain build fails, so mend that first: %s", error_last());
        }
        folders = extent_of_outputs(&lab->workspace, &lab->journal);
    }
    return true;
}

/* Takes in the sources of a build that runs in a folder of its own. Tunes that would write the same
 * plan exclude each other even if they build in different folders. */
static bool add_project(struct lab *lab)
{
    const char *const root = lab->program.root;
    const struct strings folders = extent_of_sources(&lab->workspace, &lab->journal, root);
    if (!add_folders(&lab->workspace, &folders))
        return false;
    return workspace_covers(&lab->workspace, root) || folder_is_shared(root) ||
           tree_lock_add(&lab->session.tree_lock, root);
}

/* The plan is hashed before it is read again, so that no edit can fall between the two unseen. */
static bool read_project(struct lab *lab)
{
    if (!program_read_units(&lab->builder, &lab->journal, &lab->program) ||
        !plan_can_update(lab->program.plan_path) || !add_project(lab))
        return false;
    lab->plan_hash = plan_file_hash(lab->program.plan_path);
    lab->builder.has_plan = file_is_regular(lab->program.plan_path);
    return program_read_units(&lab->builder, &lab->journal, &lab->program);
}

static bool build_plain(struct lab *lab, double *seconds)
{
    const struct timespec started = file_time_now();
    lab->builder = (struct builder){.request = lab->request,
                                    .session = &lab->session,
                                    .workspace = &lab->workspace,
                                    .has_plan = lab->request->project->plan != NULL,
                                    .tick = lab_show_progress,
                                    .context = lab};
    if (!build_in_workspace(lab, seconds) || !read_project(lab))
        return false;
    const struct strings made = builder_files_made(&lab->builder, &lab->journal, started);
    if (!products_keep(&lab->workspace, &made, &lab->products))
        return false;
    lab->inputs = inputs_collect(&lab->workspace, &lab->products.paths, started);
    lab->builder.root = lab->program.root;
    if (lab->products.linked == 0)
        return error_set("the build '%s' links no program or shared library; it must also link "
                         "what the workload runs",
                         lab->request->build);
    /* Where the plain build is not what the user's own build makes, it must not pass for that. */
    const bool unstripped = unlink(session_path(&lab->session, TUNING_UNSTRIPPED)) == 0;
    return products_outdate_on_undo(&lab->products, &lab->workspace,
                                    lab->builder.has_plan ? lab->products.paths.count
                                    : unstripped          ? lab->products.linked
                                                          : 0);
}

bool baseline_establish(struct lab *lab)
{
    const double started = lab->memo.since = clock_seconds();
    double build_seconds = 0;
    if (!load_model(lab) || !build_plain(lab, &build_seconds))
        return false;
    lab->for_size = string_equal(
        lab->request->objective ? lab->request->objective : lab->program.objective, "size");
    lab->used = arena_alloc(lab->products.linked, sizeof *lab->used);
    lab->workloads = (struct workloads){
        .request = lab->request, .session = &lab->session, .products = &lab->products};
    const bool calibrated = calibrate(&lab->workloads, !lab->for_size, lab->used);
    lab->workspace.unusable = lab->workloads.first_run_failed;
    if (!calibrated || !settle(lab, started, build_seconds) || !read_functions(lab, &lab->journal))
        return false;
    lab->builder.family = lab->program.family;
    lab->builder.threaded = lab->workloads.threaded;
    lab->result->builds++;
    lab_add_plain(lab);
    return true;
}
