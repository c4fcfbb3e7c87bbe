#include "learn/tune/tune.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/signals.h"
#include "learn/tune/baseline.h"
#include "learn/tune/chronicle.h"
#include "learn/tune/findings.h"
#include "learn/tune/guardian.h"
#include "learn/tune/publish.h"
#include "learn/tune/stages.h"
#include "learn/tune/verdict.h"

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

    const struct lane lane = stages_run(lab);
    stage_leave(lab);
    chronicle_add_hotspots(lab);
    lab->progress.stage = "verdict";
    result->reason = verdict_reach(lab, lane.best);
    if (lab_has_stopped(lab))
        return error_set("%s", lab->error.data);
    if (result->reason) {
        if (file_is_regular(lab->program.plan_path))
            strings_add(
                &result->warnings,
                string_format(
                    "'%s' is left as it was, and the next build compiles everything with it again",
                    lab->program.plan_path));
        return true;
    }
    lab->progress.stage = "last build";
    result->plan = lab->program.plan_path;
    chronicle_add_functions(lab, &lane);
    findings_add_tuned(lab, lane.best);
    return publish(lab, lane.best);
}

bool tune(const struct tune_request *request, struct tune_result *result)
{
    *result = (struct tune_result){.interval = {1, 1, 1}, .size_ratio = 1};
    struct lab lab = {.request = request, .result = result, .budget = request->budget};
    struct guardian guardian;
    text_reserve(&lab.error, 1); /* so that it outlasts every arena mark */
    if (!session_open(&request->project->settings, &lab.session))
        return false;
    /* The machine may have gone down with an earlier tune and its guardian. */
    guardian_tidy(&lab.session);
    if (!guardian_start(&lab.session, &guardian))
        return false;

    const bool done = conduct(&lab);
    const char *const cause = string_copy(signals_interrupted() ? "interrupted" : error_last());
    if (done)
        products_return(&lab.session);
    else
        guardian_tidy(&lab.session);
    const bool resumable = !done && result->pairs > 0;
    if (done)
        session_clear(&lab.session);
    guardian_dismiss(&guardian);
    result->seconds = lab.memo.spent + clock_seconds() - lab.memo.since;
    result->resumed = lab.memo.recalled > 0 ? lab.memo.recalled - 1 : 0;
    return done ||
           error_set("%s%s", cause,
                     resumable ? ". The tree holds no trial, and the same command resumes from here"
                               : "");
}
