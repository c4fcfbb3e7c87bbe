#include "measure/baseline.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "measure/build/folders.h"
#include "measure/calibrate.h"
#include "measure/run/executor.h"
#include "predict/plan/plan_update.h"

#include <math.h>
#include <unistd.h>

/* The standard deviation of a pair's log ratio that is assumed until pairs have been run. */
static const double paired_noise = 0.01, alternating_noise = 0.04;

static void add_strings(struct hash *hash, const struct strings *list)
{
    hash_add_number(hash, list->count);
    for (size_t i = 0; i < list->count; i++)
        hash_add_string(hash, list->items[i]);
}

/* Covers all that a measurement depends on. The budget and the options that only steer the search
 * are left out, so that a rerun may change them. */
static const char *checkpoint_path(const struct engine *engine)
{
    const struct measure_request *const request = engine->request;
    const struct timing_method *const method = &engine->workloads.method;
    struct hash key = {0};
    hash_add_string(&key, string_format("%s %d %d %d %d %d %d", MLCC_VERSION, method->sampling,
                                        method->paired, method->wall_clock, method->overlaps,
                                        engine->for_size, request->metric.higher));
    hash_add_string(&key, request->build);
    hash_add_string(&key, request->check);
    hash_add_string(&key, request->metric.pattern);
    hash_add_string(&key, request->serve);
    add_strings(&key, &request->runs);
    add_strings(&key, &request->check_runs);
    add_strings(&key, &request->outputs);
    add_strings(&key, &engine->artifacts.paths);
    hash_add(&key, engine->program.sources);
    hash_add(&key, inputs_hash(&engine->inputs));
    for (size_t i = 0; i < engine->artifacts.linked; i++) {
        struct object object = {0};
        object_read_path(engine->artifacts.paths.items[i], false, &object);
        hash_add_number(&key, object.text_size);
    }
    for (size_t i = 0; !request->check && i < engine->workloads.count; i++) {
        if (engine->workloads.items[i].score.count == 0)
            hash_add(&key, engine->workloads.items[i].printed);
        hash_add_bytes(&key, engine->workloads.items[i].written,
                       request->outputs.count * sizeof(struct hash));
    }
    return session_path(&engine->session, string_format("checkpoint-%s", hash_to_string(key)));
}

/* Two servers start and stop at the same time. */
static double first_pair_cost(const struct workloads *workloads)
{
    double seconds = 0;
    for (const struct workload *it = workloads->items;
         it < workloads->items + workloads->request->runs.count; it++) {
        if (!workloads->method.paired)
            seconds += 2.1 * it->seconds;
        else
            seconds += workloads->method.served ? it->seconds + 1.1 * it->cpu_seconds
                                                : 2.1 * fmax(it->seconds, it->cpu_seconds);
    }
    return seconds + 0.005 * (double)workloads->request->runs.count;
}

/* The plain build's timings vary a little each time, and the search depends on them. So a tune that
 * resumes takes them from the checkpoint. */
static bool open_checkpoint(struct engine *engine, double started)
{
    const struct hash key = {0, 1};
    struct unpacker result;
    checkpoint_open(engine->session.disposable ? NULL : checkpoint_path(engine), started,
                    &engine->checkpoint);
    if (!checkpoint_lookup(&engine->checkpoint, key, &result)) {
        struct text text = {0};
        pack_float(&text, (float)engine->whole_cost);
        pack_float(&text, (float)first_pair_cost(&engine->workloads));
        for (size_t i = 0; i < engine->workloads.count; i++)
            pack_float(&text, (float)engine->workloads.items[i].seconds);
        for (size_t i = 0; i < engine->artifacts.linked; i++)
            pack_number(&text, engine->used[i], 1);
        if (!checkpoint_store(&engine->checkpoint, key, &text, &result))
            return false;
    }
    engine->whole_cost = unpack_float(&result);
    engine->pair_cost = unpack_float(&result);
    for (size_t i = 0; i < engine->workloads.count; i++)
        engine->workloads.items[i].seconds = unpack_float(&result);
    for (size_t i = 0; i < engine->artifacts.linked; i++)
        engine->used[i] = unpack_number(&result, 1);
    const double noise = engine->workloads.method.paired ? paired_noise : alternating_noise;
    engine->noise = noise * noise;
    engine->builder.time_limit = 120 + 30 * engine->whole_cost;
    return true;
}

static bool read_functions(struct engine *engine, const struct trial_log *trial_log)
{
    struct object *files = NULL;
    size_t count = 0;
    bool stripped = false;
    for (size_t i = 0; i < engine->artifacts.linked; i++) {
        if (!engine->used[i])
            continue;
        if (!object_read_path(engine->artifacts.paths.items[i], false, ARENA_PUSH(files, count)))
            return false;
        stripped |= files[count - 1].stripped;
        const char *const name = path_base(engine->artifacts.paths.items[i]);
        if (string_matches(name, "*.so *.so.*"))
            engine->program.has_library = true;
        else if (!strings_contain(&engine->program.executables, name))
            strings_add(&engine->program.executables, name);
    }
    program_read_functions(trial_log, files, count, &engine->program);
    struct timing_method *const method = &engine->workloads.method;
    if (stripped)
        method->sampling = SAMPLING_NONE;
    method->by_function = !stripped && (engine->for_size || method->sampling != SAMPLING_NONE);
    return engine->program.function_count > 0 ||
           error_set("what the workload runs has no function that was compiled through mlcc; "
                     "build with MLCC_LOG=FILE to see why");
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
static bool build_in_workspace(struct engine *engine)
{
    enum { MOST_ROUNDS = 4 };
    struct strings folders = {0};
    if (!engine->session.disposable)
        folders = folders_of_command(engine->request->build, engine->session.top);
    strings_add(&folders, engine->session.top);
    strings_sort(&folders);
    for (int round = 0; folders.count > 0 && round < MOST_ROUNDS; round++) {
        if (!add_folders(&engine->workspace, &folders))
            return false;
        if (!builder_run_plain(&engine->builder, &engine->plain_log, &engine->whole_cost)) {
            engine->workspace.unusable = true;
            return engine->builder.first.kind == BUILD_TRIAL &&
                   error_set("the plain build fails, so mend that first: %s", error_last());
        }
        if (engine->session.disposable)
            break;
        folders = folders_of_outputs(&engine->workspace, &engine->plain_log);
    }
    return true;
}

/* Takes in the sources of a build that runs in a folder of its own. Tunes that would write the same
 * plan exclude each other even if they build in different folders. */
static bool add_project(struct engine *engine)
{
    const char *const root = engine->program.root;
    const struct strings folders = folders_of_sources(&engine->workspace, &engine->plain_log, root);
    if (!add_folders(&engine->workspace, &folders))
        return false;
    return workspace_covers(&engine->workspace, root) || folder_is_shared(root) ||
           tree_lock_add(&engine->session.tree_lock, root);
}

/* The units show where the plan is. It is read again once its folder is part of the workspace. */
static bool read_project(struct engine *engine)
{
    struct program *const program = &engine->program;
    engine->lacks_program = !program_read_units(&engine->builder, &engine->plain_log, program);
    if (engine->lacks_program)
        return false;
    if (engine->session.disposable)
        return true;
    if (!plan_can_update(program->plan_path) || !add_project(engine))
        return false;
    engine->builder.has_plan = file_is_regular(program->plan_path);
    return program_read_units(&engine->builder, &engine->plain_log, program);
}

void baseline_start_builder(struct engine *engine)
{
    text_reserve(&engine->error, 1); /* now, so that it outlasts every arena mark */
    const struct project *const project = engine->request->project;
    engine->builder = (struct builder){
        .request = engine->request,
        .session = &engine->session,
        .workspace = &engine->workspace,
        .has_plan = project && project->plan_path,
        /* Every build tool notices a touched source, but few trees of a user should be touched. */
        .outdating = engine->session.disposable ? OUTDATE_BY_TOUCHING : OUTDATE_BY_REMOVING,
        .tick = engine_tick,
        .first = {.kind = BUILD_TRIAL, .root = "/"},
        .context = engine};
}

bool baseline_read_project(struct engine *engine)
{
    return build_in_workspace(engine) && read_project(engine);
}

bool baseline_build(struct engine *engine)
{
    const struct timespec started = file_time_now();
    baseline_start_builder(engine);
    if (!baseline_read_project(engine))
        return false;
    const struct strings made = builder_files_made(&engine->builder, &engine->plain_log, started);
    if (!artifacts_keep(&engine->workspace, &made, engine->request->executable, &engine->artifacts))
        return false;
    engine->inputs = inputs_collect(&engine->workspace, &engine->artifacts.paths, started);
    engine->builder.root = engine->program.root;
    /* That build could not name its units from the root yet. */
    for (struct build_record *it = engine->plain_log.builds;
         it < engine->plain_log.builds + engine->plain_log.build_count; it++)
        it->unit = path_relative(it->source, engine->program.root);
    engine->lacks_program = engine->artifacts.linked == 0;
    if (engine->lacks_program)
        return error_set("the build '%s' links no program or shared library; it must also link "
                         "what the workload runs",
                         engine->request->build);
    /* Where the plain build is not what the user's own build makes, it must not pass for that. */
    const bool unstripped = unlink(session_path(&engine->session, TRIAL_UNSTRIPPED)) == 0;
    return artifacts_outdate_on_undo(&engine->artifacts, &engine->workspace,
                                     engine->builder.has_plan ? engine->artifacts.paths.count
                                     : unstripped             ? engine->artifacts.linked
                                                              : 0);
}

/* Returns false only if a run could not be made. */
static bool find_obstacles(struct engine *engine)
{
    engine->for_size = string_equal(engine->request->objective ? engine->request->objective
                                                               : engine->program.objective,
                                    "size");
    if (engine->lacks_program)
        strings_add(&engine->obstacles, string_copy(error_last()));
    else
        engine->used = arena_alloc(engine->artifacts.linked, sizeof *engine->used);
    engine->workloads = (struct workloads){
        .request = engine->request, .session = &engine->session, .artifacts = &engine->artifacts};
    const bool done = calibrate(&(const struct calibration){&engine->workloads, !engine->for_size,
                                                            engine->used, &engine->obstacles});
    engine->workspace.unusable = engine->workloads.first_run_failed;
    return done;
}

bool baseline_establish(struct engine *engine)
{
    const double started = engine->checkpoint.since = executor.now();
    if ((!baseline_build(engine) && !engine->lacks_program) || !find_obstacles(engine))
        return false;
    if (engine->obstacles.count > 0)
        return error_set("%s", engine->obstacles.items[--engine->obstacles.count]);
    if (!open_checkpoint(engine, started) || !read_functions(engine, &engine->plain_log))
        return false;
    engine->builder.threaded = engine->workloads.threaded || engine->workloads.method.served;
    engine->counts.builds++;
    engine_add_plain(engine);
    return true;
}
