#include "tools/tune_report.h"

#include "base/file.h"
#include "base/path.h"
#include "predict/decision/profile_table.h"
#include "tools/cli.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FUNCTION_ROWS = 10, NAME_WIDTH = 32 };

static const char *figure(double value)
{
    return value > 0 ? string_format("%.3f", value) : "-";
}

static const char *format_interval(struct interval interval)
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
               figure(it->size_ratio), it->builds, it->seconds, stage_status_name(it->status),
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
               it->share > 0 ? string_format("%.0f%%", 100 * it->share) : "-",
               figure(it->interval.speedup),
               figure(it->size_before > 0 ? (double)it->size_after / (double)it->size_before : 0),
               it->choices ? choices_to_string(it->choices) : "none");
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
    const struct timing_method *const method = &result->method;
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

static void print_result(const struct tune_result *result)
{
    putchar('\n');
    for (const struct tune_workload *it = result->workloads;
         result->workload_count > 1 && it < result->workloads + result->workload_count; it++)
        if (it->interval.speedup > 0)
            printf("%s on %s%s\n", format_interval(it->interval),
                   it->only_checked ? "the check run " : "", printable(it->command));
    if (result->validation_pairs > 0)
        printf("Speed-up %s from %zu fresh pairs; code size %.3f.\n",
               format_interval(result->interval), result->validation_pairs, result->size_ratio);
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
    print_result(result);
}
