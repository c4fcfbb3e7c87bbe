#include "tune/tune.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/host.h"
#include "base/process/signals.h"
#include "base/process/worker.h"
#include "measure/baseline.h"
#include "measure/memory.h"
#include "measure/run/mount_view.h"
#include "measure/workspace/watchdog.h"
#include "profile/link_lines.h"
#include "tune/budget.h"
#include "tune/feedback_writer.h"
#include "tune/no_win.h"
#include "tune/plan_edits.h"
#include "tune/publish.h"
#include "tune/report_data.h"
#include "tune/stage_results.h"
#include "tune/stages.h"
#include "tune/stages/stage.h"
#include "tune/validation.h"

#include <string.h>

static void report_files(const struct tuner *tuner)
{
    struct tune_result *const result = tuner->result;
    result->program = feedback_program_name(&tuner->engine->program);
    result->root = tuner->engine->program.root;
    strings_extend(&result->files, &tuner->engine->artifacts.paths);
    for (size_t i = 0; i < tuner->engine->program.unit_count; i++)
        strings_add(&result->files, tuner->engine->program.units[i].step.source);
}

/* The build that is validated must be that of the plan that is written. So if an edit to the plan
 * changes the code, it is validated again. Returns why nothing wins, or NULL. */
static const char *validate(struct tuner *tuner, struct incumbent *incumbent)
{
    enum { MOST_VALIDATIONS = 3 };
    const struct build *validated = NULL;
    for (int validations = 0; !engine_has_stopped(tuner->engine); validations++) {
        const struct hash searched = incumbent->best->code;
        incumbent->best = plan_edits_follow(tuner, incumbent->best);
        if (!hash_equal(incumbent->best->code, searched))
            strings_add(
                &tuner->result->warnings,
                string_format("'%s' was edited during the tune. Its lines are kept, and the "
                              "verdict is on a build with them; the tables are not",
                              tuner->engine->program.plan_path));
        if (validated && hash_equal(validated->code, incumbent->best->code))
            break;
        if (validations == MOST_VALIDATIONS) {
            error_set("'%s' keeps changing, and is left as it is",
                      tuner->engine->program.plan_path);
            engine_stop(tuner->engine);
            break;
        }
        validated = incumbent->best;
        tuner->result->interval = (struct interval){1, 1, 1};
        tuner->result->size_ratio = 1;
        tuner->result->validation_pairs = 0;
        const char *const reason = validation_run(tuner, incumbent->best);
        if (reason)
            return reason;
    }
    return NULL;
}

static void load_model(struct tuner *tuner)
{
    const char *const path = model_path(tuner->request->measure.project);
    struct model *const model = path ? arena_alloc(1, sizeof *model) : NULL;
    tuner->model = model;
    if (path && !model_load(path, model, &(struct hash){0}))
        strings_add(&tuner->engine->obstacles,
                    string_format("%s; see 'mlcc doctor'", error_last()));
}

/* Finds all that stands in the way, so that the user need not meet one thing after another. */
static bool check_set_up(struct tuner *tuner)
{
    struct engine *const engine = tuner->engine;
    const char *const instruction_set = tuner->request->instruction_set;
    load_model(tuner);
    if (instruction_set && !host_supports(instruction_set))
        strings_add(&engine->obstacles,
                    string_format("this machine cannot run code for %s; tune on one that can, or "
                                  "leave that out of --allow",
                                  instruction_set));
    if (!baseline_establish(engine))
        strings_add(&engine->obstacles, string_copy(error_last()));
    const char *const of_budget =
        engine->whole_cost > 0 && !engine->workspace.unusable ? budget_obstacle(tuner) : NULL;
    if (of_budget)
        strings_add(&engine->obstacles, of_budget);
    if (engine->obstacles.count == 0)
        return true;
    tuner->result->obstacles = engine->obstacles;
    return error_set("%s", tuner->result->obstacles.items[--tuner->result->obstacles.count]);
}

static void report_method(const struct tuner *tuner)
{
    struct tune_result *const result = tuner->result;
    const struct workloads *const workloads = &tuner->engine->workloads;
    result->method = workloads->method;
    result->metric = tuner->request->measure.metric;
    result->checked = workloads_are_checked(workloads);
    result->own_share = workloads->own_share;
    result->budget = tuner->budget;
    result->objective = tuner->engine->for_size ? "size" : "speed";
    for (size_t i = 0; i < workloads->count; i++)
        *ARENA_PUSH(result->workloads, result->workload_count) =
            (struct tune_workload){.command = workloads->items[i].command,
                                   .only_checked = i >= tuner->request->measure.runs.count};
    if (!result->checked)
        strings_add(&result->warnings, "the results are unchecked, as output with a metric in it "
                                       "varies; --check CMD can judge each run's");
    if (!tuner->engine->for_size && result->own_share < least_own_share)
        strings_add(&result->warnings, string_format("only %.0f%% of the time is in code that this "
                                                     "build makes, so there is little to gain",
                                                     100 * result->own_share));
    while (result->announced < result->warnings.count)
        tuner->request->announce(result->warnings.items[result->announced++]);
}

/* Time that is not in the program's own code may be in the allocator, or in page faults. */
static void advise_on_links(struct tuner *tuner)
{
    const double most_own_share = 0.93, share_of_budget = 0.05;
    struct engine *const engine = tuner->engine;
    const struct consent *const consent = &tuner->request->consent;
    if (engine->for_size || engine->workloads.own_share > most_own_share ||
        engine->pair_cost > share_of_budget * tuner->budget ||
        (consent_has(consent, "allocator") && consent_has(consent, "huge-pages")))
        return;
    const struct programs_memory all = engine_count_memory(engine, engine->builds[0]);
    struct programs_memory own = {0};
    for (size_t i = 0; i < all.count; i++)
        if (strings_contain(&engine->artifacts.paths, all.items[i].path))
            *ARENA_PUSH(own.items, own.count) = all.items[i];
    tuner->result->link_advice = link_advice(&own, consent, "--allow ");
}

static bool run_tune(struct tuner *tuner)
{
    struct tune_result *const result = tuner->result;
    stage_enter(tuner, STAGE_BASELINE);
    if (!check_set_up(tuner))
        return false;
    budget_settle(tuner);
    report_files(tuner);
    report_method(tuner);
    advise_on_links(tuner);
    tuner->engine->program.has_consent =
        settings_get(&tuner->request->measure.project->settings, SETTING_ALLOW) ||
        consent_goes_beyond_lto(&tuner->request->consent);

    struct incumbent incumbent = stages_run(tuner);

    report_data_add_hotspots(tuner);
    tuner->progress.stage = "verdict";
    result->reason = validate(tuner, &incumbent);
    if (engine_has_stopped(tuner->engine))
        return error_set("%s", tuner->engine->error.data);
    tuner->progress.stage = "last build";
    if (result->reason) {
        no_win_explain(tuner);
        return publish_nothing(tuner);
    }
    result->plan = tuner->engine->program.plan_path;
    report_data_add_functions(tuner, &incumbent);
    feedback_write_tuned(tuner, incumbent.best);
    return publish(tuner, incumbent.best);
}

/* One try at the whole tune, which leaves no trial behind. */
static bool tune_in_workspace(struct tuner *tuner, bool private)
{
    struct tune_result *const result = tuner->result;
    result->private_workspace = private;
    const bool done = workspace_open(&tuner->engine->session, private, &tuner->engine->workspace) &&
                      run_tune(tuner);
    const char *const cause = string_copy(signals_interrupted() ? "interrupted" : error_last());
    artifacts_check_derived(&tuner->engine->artifacts);
    workspace_close(&tuner->engine->workspace);
    if (done)
        session_clear(&tuner->engine->session);
    result->seconds = checkpoint_now(&tuner->engine->checkpoint);
    result->builds = tuner->engine->counts.builds;
    result->pairs = tuner->engine->counts.pairs;
    result->failures = tuner->engine->counts.failures;
    result->resumed =
        tuner->engine->checkpoint.reused > 0 ? tuner->engine->checkpoint.reused - 1 : 0;
    const bool resumable = result->pairs > 0 && !tuner->engine->inputs.changed &&
                           !tuner->engine->builder.found_new_source;
    return done ||
           error_set("%s%s", cause,
                     resumable ? ". The tree holds no trial, and the same command resumes from here"
                               : "");
}

/* A process cannot leave a user namespace. So the private workspace is tried in a child, and this
 * process is still free to work in place if the build or a workload does not work there. */
static bool tune_privately_or_in_place(struct tuner *tuner, const struct watchdog *watchdog)
{
    struct worker worker;
    if (!view_is_allowed(tuner->engine->session.folder))
        return tune_in_workspace(tuner, false);
    if (!worker_start(&worker))
        return false;
    if (worker.pid == 0) {
        const bool done = tune_in_workspace(tuner, true);
        if (!done && tuner->engine->workspace.unusable && !signals_interrupted())
            worker_reply(&worker, error_last(), strlen(error_last()));
        return done;
    }
    struct text why = {0};
    const int status = worker_wait(&worker, &why);
    if (why.length == 0) {
        watchdog_stop(watchdog);
        child_exit_like(status);
    }
    strings_add(
        &tuner->result->warnings,
        string_format("the tune worked in the tree itself, as a private copy could not be used: %s",
                      why.data));
    return tune_in_workspace(tuner, false);
}

bool tune(const struct tune_request *request, struct tune_result *result)
{
    *result = (struct tune_result){.interval = {1, 1, 1}, .size_ratio = 1};
    struct tuner tuner = {.request = request,
                          .result = result,
                          .budget = request->budget > 0 ? request->budget : USUAL_BUDGET};
    struct engine engine = {
        .request = &request->measure, .tick = tuner_show_progress, .context = &tuner};
    tuner.engine = &engine;
    struct watchdog watchdog;

    if (!session_open(&request->measure.project->settings, &engine.session) ||
        !watchdog_start(&engine.session, &watchdog))
        return false;
    const bool done = tune_privately_or_in_place(&tuner, &watchdog);
    watchdog_stop(&watchdog);
    return done;
}
