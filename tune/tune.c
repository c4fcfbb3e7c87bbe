#include "tune/tune.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/signals.h"
#include "measure/mount_view.h"
#include "tune/baseline.h"
#include "tune/feedback_writer.h"
#include "tune/plan_edits.h"
#include "tune/publish.h"
#include "tune/report_data.h"
#include "tune/stages.h"
#include "tune/validation.h"
#include "tune/watchdog.h"
#include "tune/worker.h"

#include <math.h>

/* The least that makes sense is a few candidates and a contest, the verdict, and the last build. A
 * budget that lacks only seconds for that is stretched, which serves better than a refusal. */
static bool check_budget(struct lab *lab)
{
    const double most_stretch = 20;
    const double least =
        lab->memo.spent + 3.5 * lab->whole_cost + 8 * lab->pair_cost + verdict_cost(lab);
    const char *const costs = string_format("a build takes %.1f s and the workloads %.1f s",
                                            lab->whole_cost, lab->pair_cost / 2);
    if (least > lab->budget + most_stretch)
        return error_set("the budget is too small: %s. Give --budget %.0fs or, better, much more",
                         costs, ceil(1.5 * least));
    if (least > lab->budget) {
        lab->budget = least;
        strings_add(
            &lab->result->warnings,
            string_format("the budget was too small to try anything, and was raised to %.0f s: %s",
                          ceil(least), costs));
    }
    return true;
}

static void report_files(const struct lab *lab)
{
    struct tune_result *const result = lab->result;
    result->program = findings_name(&lab->program);
    result->root = lab->program.root;
    strings_extend(&result->files, &lab->products.paths);
    for (size_t i = 0; i < lab->program.unit_count; i++)
        strings_add(&result->files, lab->program.units[i].step.source);
}

/* The verdict must be on the plan that is written, so an edit to the plan that changes the code
 * calls for another. Returns why nothing wins, or NULL. */
static const char *judge(struct lab *lab, struct lane *lane)
{
    enum { MOST_VERDICTS = 3 };
    const struct build *judged = NULL;
    for (int verdicts = 0; !lab_has_stopped(lab); verdicts++) {
        const struct hash searched = lane->best->code;
        lane->best = plan_edits_follow(lab, lane->best);
        if (!hash_equal(lane->best->code, searched))
            strings_add(
                &lab->result->warnings,
                string_format("'%s' was edited during the tune. Its lines are kept, and the "
                              "verdict is on a build with them; the tables are not",
                              lab->program.plan_path));
        if (judged && hash_equal(judged->code, lane->best->code))
            break;
        if (verdicts == MOST_VERDICTS) {
            error_set("'%s' keeps changing, and is left as it is", lab->program.plan_path);
            lab_stop(lab);
            break;
        }
        judged = lane->best;
        lab->result->interval = (struct interval){1, 1, 1};
        lab->result->size_ratio = 1;
        lab->result->verdict_pairs = 0;
        const char *const reason = verdict_reach(lab, lane->best);
        if (reason)
            return reason;
    }
    return NULL;
}

static bool conduct(struct lab *lab)
{
    struct tune_result *const result = lab->result;
    stage_enter(lab, "baseline");
    if (!baseline_establish(lab) || !check_budget(lab))
        return false;
    report_files(lab);
    result->method = lab->workloads.method;
    result->objective = lab->for_size ? "size" : "speed";
    for (size_t i = 0; i < lab->workloads.count; i++)
        *ARENA_PUSH(result->workloads, result->workload_count) =
            (struct tune_workload){.command = lab->workloads.items[i].command,
                                   .only_checked = i >= lab->request->runs.count};

    struct lane lane = stages_run(lab);
    stage_leave(lab);
    chronicle_add_hotspots(lab);
    lab->progress.stage = "verdict";
    result->reason = judge(lab, &lane);
    if (lab_has_stopped(lab))
        return error_set("%s", lab->error.data);
    lab->progress.stage = "last build";
    if (result->reason)
        return publish_nothing(lab);
    result->plan = lab->program.plan_path;
    chronicle_add_functions(lab, &lane);
    findings_add_tuned(lab, lane.best);
    return publish(lab, lane.best);
}

/* One try at the whole tune, which leaves no trial behind. */
static bool tune_in_workspace(struct lab *lab, bool private)
{
    struct tune_result *const result = lab->result;
    result->private_workspace = private;
    const bool done = workspace_open(&lab->session, private, &lab->workspace) && conduct(lab);
    const char *const cause = string_copy(signals_interrupted() ? "interrupted" : error_last());
    products_check_derived(&lab->products);
    workspace_close(&lab->workspace);
    if (done)
        session_clear(&lab->session);
    result->seconds = lab->memo.spent + clock_seconds() - lab->memo.since;
    result->resumed = lab->memo.recalled > 0 ? lab->memo.recalled - 1 : 0;
    const bool resumable =
        result->pairs > 0 && !lab->inputs.changed && !lab->builder.found_new_source;
    return done ||
           error_set("%s%s", cause,
                     resumable ? ". The tree holds no trial, and the same command resumes from here"
                               : "");
}

/* A process cannot leave a user namespace. So the private workspace is tried in a child, and this
 * process is still free to work in place if the build or a workload does not work there. */
static bool tune_privately_or_in_place(struct lab *lab, const struct watchdog *watchdog)
{
    struct worker worker;
    if (!view_is_allowed(lab->session.folder))
        return tune_in_workspace(lab, false);
    if (!worker_start(&worker))
        return false;
    if (worker.pid == 0) {
        const bool done = tune_in_workspace(lab, true);
        if (!done && lab->workspace.unusable && !signals_interrupted())
            worker_give_up(&worker, error_last());
        return done;
    }
    int status;
    const char *const why = worker_wait(&worker, &status);
    if (!why) {
        watchdog_stop(watchdog);
        child_exit_like(status);
    }
    strings_add(
        &lab->result->warnings,
        string_format("the tune worked in the tree itself, as a private copy could not be used: %s",
                      why));
    return tune_in_workspace(lab, false);
}

bool tune(const struct tune_request *request, struct tune_result *result)
{
    *result = (struct tune_result){.interval = {1, 1, 1}, .size_ratio = 1};
    struct lab lab = {.request = request, .result = result, .budget = request->budget};
    struct watchdog watchdog;
    text_reserve(&lab.error, 1); /* so that it outlasts every arena mark */
    if (!session_open(&request->project->settings, &lab.session) ||
        !watchdog_start(&lab.session, &watchdog))
        return false;
    const bool done = tune_privately_or_in_place(&lab, &watchdog);
    watchdog_stop(&watchdog);
    return done;
}
