#include "tools/tune_report.h"

#include "base/file.h"
#include "base/path.h"
#include "predict/decision.h"
#include "predict/profile.h"
#include "tools/cli.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FUNCTION_ROWS = 10, NAME_WIDTH = 32 };

static const char *const status_names[] = {
    [STAGE_SKIPPED] = "skipped", [STAGE_DROPPED] = "dropped", [STAGE_KEPT] = "kept"};

static const char *figure(double value)
{
    return value > 0 ? string_format("%.3f", value) : "-";
}

static const char *spell_interval(struct interval interval)
{
    return string_format("%.3f (95%% interval %.3f to %.3f)", interval.speedup, interval.low,
                         interval.high);
}

static void print_stages(const struct tune_result *result)
{
    printf("%-17s %8s %6s %6s %5s  %s\n", "stage", "speed-up", "size", "builds", "time", "outcome");
    for (const struct tune_stage *it = result->stages; it < result->stages + result->stage_count;
         it++)
        printf("%-17s %8s %6s %6zu %4.0fs  %s%s%.200s\n", it->name, figure(it->interval.speedup),
               figure(it->size_ratio), it->builds, it->seconds, status_names[it->status],
               it->note ? ": " : "", printable(it->note));
}

static void print_functions(const struct tune_result *result)
{
    if (result->function_count == 0)
        return;
    printf("\n%-*s %5s %8s %6s  %s\n", NAME_WIDTH, "function", "share", "speed-up", "size",
           "flags");
    for (size_t i = 0; i < result->function_count && i < MOST_FUNCTION_ROWS; i++) {
        const struct tune_function *const it = &result->functions[i];
        const char *const name = printable(result->method.by_function ? it->name : it->unit);
        const bool apart = strlen(name) > NAME_WIDTH;
        if (apart)
            puts(name);
        printf("%-*s %5s %8s %6s  %s\n", NAME_WIDTH, apart ? "" : name,
               it->share > 0 ? string_format("%.0f%%", 100 * it->share) : "-", figure(it->speedup),
               figure(it->size_before > 0 ? (double)it->size_after / (double)it->size_before : 0),
               *it->flags ? it->flags : "none");
    }
    if (result->function_count > MOST_FUNCTION_ROWS)
        printf("and %zu more\n", result->function_count - MOST_FUNCTION_ROWS);
}

static void print_method(const struct tune_result *result)
{
    static const char *const samplers[] = {
        [SAMPLING_NONE] = "nothing could be sampled",
        [SAMPLING_TIMER] = "sampled by a preloaded timer, as perf_event_open is refused",
        [SAMPLING_PERF] = "sampled by perf_event_open",
    };
    const struct tune_method *const method = &result->method;
    printf("\nMethod: %s runs by %s, %s%s%s;\n        searched by %s, %s.\n",
           method->paired ? "paired" : "alternating",
           method->wall_clock ? "wall clock" : "CPU time",
           method->namespaces ? "in namespaces" : "with builds swapped in place",
           method->why ? ", as " : "", printable(method->why),
           method->by_function ? "function" : "file", samplers[method->sampling]);
    printf("Took %.0f s, for %zu builds and %zu pairs of runs.\n", result->seconds, result->builds,
           result->pairs);
    if (result->resumed > 0)
        printf("Resumed with %zu measurements from an interrupted tune.\n", result->resumed);
    if (result->failures > 0)
        printf("%zu candidate%s failed to build, crashed, hung or gave other results, and never "
               "counted.\n",
               result->failures, result->failures == 1 ? "" : "s");
}

static void print_verdict(const struct tune_result *result)
{
    putchar('\n');
    for (const struct tune_workload *it = result->workloads;
         result->workload_count > 1 && it < result->workloads + result->workload_count; it++)
        if (it->interval.speedup > 0)
            printf("%s on %s%s\n", spell_interval(it->interval),
                   it->only_checked ? "the check run " : "", printable(it->command));
    if (result->verdict_pairs > 0)
        printf("Speed-up %s from %zu fresh pairs; code size %.3f.\n",
               spell_interval(result->interval), result->verdict_pairs, result->size_ratio);
    if (!result->plan) {
        printf("Nothing wins: %s. No plan was written.\n", printable(result->reason));
        return;
    }
    const char *const current = path_resolve(".");
    const char *const plan = current ? path_relative(result->plan, current) : result->plan;
    const bool profiled = access(profile_folder(plan), F_OK) == 0;
    printf("Wrote %s%s%s, and built the tree with %s.\nCheck %s in, and build with mlcc as the "
           "compiler: make CC=mlcc\n",
           printable(plan), profiled ? " and " : "",
           profiled ? printable(profile_folder(plan)) : "", profiled ? "them" : "it",
           profiled ? "both" : "it");
}

void tune_print_text(const struct tune_result *result)
{
    print_stages(result);
    print_functions(result);
    print_method(result);
    print_verdict(result);
}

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

static void add_tables(json_t *all, const struct tune_result *result)
{
    json_t *const stages = json_array();
    for (const struct tune_stage *it = result->stages; it < result->stages + result->stage_count;
         it++)
        json_array_append_new(
            stages, with_interval(json_pack("{ss ss sb so so sI sf}", "name", it->name, "status",
                                            status_names[it->status], "kept",
                                            it->status == STAGE_KEPT, "note", json_text(it->note),
                                            "size_ratio", json_figure(it->size_ratio), "builds",
                                            (json_int_t)it->builds, "seconds", it->seconds),
                                  it->interval));
    json_t *const functions = json_array();
    for (const struct tune_function *it = result->functions;
         it < result->functions + result->function_count; it++) {
        struct strings flags;
        struct strings passes;
        decision_part(it->flags, &flags, &passes);
        json_array_append_new(
            functions, json_pack("{so so so so so so sI sI}", "file", json_text(it->unit), "name",
                                 json_text(it->name), "flags", json_texts(&flags), "passes",
                                 json_texts(&passes), "share", json_figure(it->share), "speedup",
                                 json_figure(it->speedup), "size_before",
                                 (json_int_t)it->size_before, "size", (json_int_t)it->size_after));
    }
    json_t *const workloads = json_array();
    for (const struct tune_workload *it = result->workloads;
         it < result->workloads + result->workload_count; it++)
        json_array_append_new(workloads,
                              with_interval(json_pack("{so sb}", "command", json_text(it->command),
                                                      "check_run", it->only_checked),
                                            it->interval));
    json_object_set_new(all, "stages", stages);
    json_object_set_new(all, "functions", functions);
    json_object_set_new(all, "workloads", workloads);
}

void tune_print_json(const struct tune_result *result, const char *strategy)
{
    const struct tune_method *const method = &result->method;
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
        json_pack("{ss ss ss ss ss so}", "runs", method->paired ? "paired" : "alternate", "clock",
                  method->wall_clock ? "wall" : "cpu", "isolation",
                  method->namespaces ? "namespace" : "swap", "sampler",
                  sampling_name(method->sampling), "search",
                  method->by_function ? "function" : "file", "reason", json_text(method->why)));
    add_tables(all, result);
    json_print(all);
}
