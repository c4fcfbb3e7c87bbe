/* A tune's result as JSON, for --json and for `mlcc report`. */
#include "cli/tune/report.h"

#include "predict/options/decision.h"

static json_t *json_figure(double value)
{
    return value > 0 ? json_real(value) : json_null();
}

/* Adds the interval's three keys to an object, and returns it. */
static json_t *with_interval(json_t *object, struct interval interval)
{
    json_object_set_new(object, "speedup", json_figure(interval.speedup));
    json_object_set_new(object, "low", json_figure(interval.low));
    json_object_set_new(object, "high", json_figure(interval.high));
    return object;
}

/* The plain build's score, and what the speed-up makes of it. */
static json_t *scores_of(const struct tune_result *result, const struct tune_workload *workload)
{
    if (workload->score <= 0)
        return json_null();
    return json_pack("[ff]", workload->score,
                     workload->score / metric_cost(&result->metric, workload->interval.speedup));
}

static void add_verdict(json_t *all, const struct tune_result *result)
{
    static const char *const causes[] = {[CAUSE_NO_GAIN] = "no gain",
                                         [CAUSE_NOISE] = "noise",
                                         [CAUSE_OUTSIDE] = "outside",
                                         [CAUSE_BUDGET] = "budget",
                                         [CAUSE_REFUSED] = "refused"};
    json_object_update_new(
        all, json_pack("{so so so so sb sf sf s{sI sI sb}}", "cause",
                       json_text(result->plan ? NULL : causes[result->cause]), "advice",
                       json_text(result->advice), "requires", json_text(result->requirement),
                       "use_plan", json_text(result->everyday_command.command), "checked",
                       result->checked, "own_share", result->own_share, "budget", result->budget,
                       "functions_seen", "run", (json_int_t)result->functions_seen.run, "all",
                       (json_int_t)result->functions_seen.all, "counted",
                       result->functions_seen.counted));
    struct strings flags;
    choices_split(result->link, &flags, &(struct strings){0});
    json_object_set_new(all, "link",
                        json_pack("{so so so so so}", "flags", json_texts(&flags), "libraries",
                                  json_texts(&result->libraries), "peak_mb_before",
                                  json_figure((double)result->peak_kb[0] / 1024), "peak_mb",
                                  json_figure((double)result->peak_kb[1] / 1024), "advice",
                                  json_text(result->link_advice)));
    json_object_set_new(all, "metric",
                        result->method.scored
                            ? json_pack("{so ss}", "pattern", json_text(result->metric.pattern),
                                        "better", result->metric.higher ? "higher" : "lower")
                            : json_null());
}

static void add_tables(json_t *all, const struct tune_result *result)
{
    json_t *const stages = json_array();
    for (const struct tune_stage *it = result->stages; it < result->stages + result->stage_count;
         it++)
        json_array_append_new(
            stages, with_interval(json_pack("{ss ss sb so so sI sf}", "name", it->name, "status",
                                            stage_status_name(it->status), "kept",
                                            it->status == STAGE_KEPT, "note", json_text(it->note),
                                            "size_ratio", json_figure(it->size_ratio), "builds",
                                            (json_int_t)it->builds, "seconds", it->seconds),
                                  it->interval));
    json_t *const functions = json_array();
    for (const struct tune_function *it = result->functions;
         it < result->functions + result->function_count; it++) {
        struct strings flags;
        struct strings passes;
        choices_split(it->choices, &flags, &passes);
        json_array_append_new(
            functions,
            with_interval(json_pack("{so so so so so sI sI}", "file", json_text(it->unit), "name",
                                    json_text(it->name), "flags", json_texts(&flags), "passes",
                                    json_texts(&passes), "share", json_figure(it->share),
                                    "size_before", (json_int_t)it->size_before, "size",
                                    (json_int_t)it->size_after),
                          it->interval));
    }
    json_t *const workloads = json_array();
    for (const struct tune_workload *it = result->workloads;
         it < result->workloads + result->workload_count; it++)
        json_array_append_new(
            workloads,
            with_interval(json_pack("{so sb so}", "command", json_text(it->command), "check_run",
                                    it->only_checked, "scores", scores_of(result, it)),
                          it->interval));
    json_object_set_new(all, "stages", stages);
    json_object_set_new(all, "functions", functions);
    json_object_set_new(all, "workloads", workloads);
}

static void add_report_data(json_t *all, const struct tune_result *result)
{
    json_t *const candidates = json_array();
    for (const struct tune_candidate *it = result->candidates;
         it < result->candidates + result->candidate_count; it++)
        json_array_append_new(candidates,
                              json_pack("{ss sf so so sb}", "stage", it->stage, "seconds",
                                        it->seconds, "speedup", json_figure(it->speedup),
                                        "size_ratio", json_figure(it->size_ratio), "won", it->won));
    json_t *const hotspots = json_array();
    for (const struct tune_hotspot *it = result->hotspots;
         it < result->hotspots + result->hotspot_count; it++)
        json_array_append_new(hotspots, json_pack("{so so sf}", "file", json_text(it->unit), "name",
                                                  json_text(it->name), "share", it->share));
    json_object_set_new(all, "candidates", candidates);
    json_object_set_new(all, "hotspots", hotspots);
}

json_t *tune_to_json(const struct tune_result *result, const char *strategy)
{
    const struct timing_method *const method = &result->method;
    json_t *const all = with_interval(json_object(), result->interval);
    json_object_update_new(
        all,
        json_pack("{sf so so ss ss sI sI sI sI sf so}", "size_ratio", result->size_ratio, "plan",
                  json_text(result->plan), "reason", json_text(result->reason), "objective",
                  result->objective, "strategy", strategy, "builds", (json_int_t)result->builds,
                  "pairs", (json_int_t)result->pairs, "failures", (json_int_t)result->failures,
                  "resumed", (json_int_t)result->resumed, "seconds", result->seconds, "alone",
                  with_interval(json_object(), result->alone)));
    json_object_set_new(
        all, "method",
        json_pack("{ss ss ss ss ss so sb sb}", "runs", method->paired ? "paired" : "alternate",
                  "clock", method->wall_clock ? "wall" : "cpu", "isolation",
                  method->namespaces ? "namespace" : "swap", "sampler",
                  sampling_name(method->sampling), "search",
                  method->by_function ? "function" : "file", "reason", json_text(method->why),
                  "server", method->served, "overlapped", method->overlaps));
    json_object_set_new(all, "workspace",
                        json_string(result->private_workspace ? "private" : "in place"));
    json_object_set_new(all, "changed", json_texts(&result->changed));
    json_object_set_new(all, "warnings", json_texts(&result->warnings));
    add_verdict(all, result);
    add_tables(all, result);
    add_report_data(all, result);
    return all;
}
