#include "cli/tune/report.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "cli/tune/words.h"
#include "cli/workload_options.h"
#include "predict/profile_format/profile_table.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MOST_FUNCTION_ROWS = 5, NAME_WIDTH = 32, FIGURES_WIDTH = 24 };

static const char *figure(double value)
{
    return value > 0 ? string_format("%.3f", value) : "-";
}

static const char *format_interval(struct interval interval)
{
    return string_format("%.3f (95%% interval %.3f to %.3f)", interval.speedup, interval.low,
                         interval.high);
}

/* The terminal's, or the usual one for other output. */
static size_t screen_width(void)
{
    struct winsize window;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col >= 80 ? window.ws_col
                                                                                 : 100;
}

/* Leaves out what is inside the brackets of a C++ name, and then its outer scopes, until it fits.
 */
static const char *shorten_name(const char *name)
{
    if (strlen(name) <= NAME_WIDTH)
        return name;
    struct text outside = {0};
    int depth = 0;
    for (const char *at = name; *at; at++) {
        /* The brackets of an operator's own name do not nest. */
        const size_t in_operator =
            depth == 0 && string_ends(text_string(&outside), "operator") ? strspn(at, "<>=-") : 0;
        const int change =
            in_operator ? 0 : (strchr("<(", *at) != NULL) - (strchr(">)", *at) != NULL);
        if (depth == 0 || depth + change == 0)
            text_append(&outside, at, in_operator ? in_operator : 1);
        depth += change;
        at += in_operator ? in_operator - 1 : 0;
    }
    if (outside.length <= NAME_WIDTH)
        return outside.data;
    return printable(string_format("...%s", outside.data + outside.length - (NAME_WIDTH - 3)));
}

/* As many whole flags as fit. The plan has them all. */
static const char *shorten_flags(const struct choices *choices, size_t width)
{
    const char *const all = choices ? choices_to_string(choices) : "none";
    if (strlen(all) <= width)
        return all;
    const char *const end = memrchr(all, ' ', width - strlen("..."));
    return string_format("%.*s...", end ? (int)(end + 1 - all) : (int)width - 3, all);
}

static void print_stages(const struct tune_result *result)
{
    printf("\n%-17s %8s %6s %6s %5s  %s\n", "stage", "speed-up", "size", "builds", "time",
           "outcome");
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
        printf("%-*s %5s %8s %6s  %s\n", NAME_WIDTH, shorten_name(name),
               it->share > 0 ? string_format("%.0f%%", 100 * it->share) : "-",
               figure(it->interval.speedup),
               figure(it->size_before > 0 ? (double)it->size_after / (double)it->size_before : 0),
               shorten_flags(it->choices, screen_width() - NAME_WIDTH - FIGURES_WIDTH));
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
    const char *const clock = method->wall_clock ? "wall clock" : "CPU time";
    printf("\nMethod: %s runs by %s, %s%s%s;\n        searched by %s, %s.\n",
           method->paired ? "paired" : "alternating", method->scored ? "a metric" : clock,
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

static void print_sentences(struct strings sentences)
{
    for (size_t i = 0; i < sentences.count; i++)
        puts(sentences.items[i]);
}

static void print_verdict(const struct tune_result *result, const json_t *summary)
{
    if (!result->plan)
        print_sentences(tune_words_on_no_win(summary));
    if (result->validation_pairs > 0)
        printf("Speed-up %s from %zu fresh pairs; code size %.3f.\n",
               format_interval(result->interval), result->validation_pairs, result->size_ratio);
    for (const struct tune_workload *it = result->workloads;
         result->workload_count > 1 && it < result->workloads + result->workload_count; it++)
        if (it->interval.speedup > 0)
            printf("  %s on %s%s\n", format_interval(it->interval),
                   it->only_checked ? "the check run " : "", printable(it->command));
    print_sentences(tune_words_on_verdict(summary));
}

static void print_plan(const struct tune_result *result)
{
    const char *const current = path_resolve(".");
    const char *const plan = current ? path_relative(result->plan, current) : result->plan;
    const bool profiled = access(profile_folder(plan), F_OK) == 0;
    printf("\nWrote %s%s%s, and built the tree with %s. Check %s in.\n", printable(plan),
           profiled ? " and " : "", profiled ? printable(profile_folder(plan)) : "",
           profiled ? "them" : "it", profiled ? "both" : "it");
    workload_options_print_everyday_command(&result->everyday_command);
}

void tune_print_text(const struct tune_result *result, const json_t *summary)
{
    print_verdict(result, summary);
    print_stages(result);
    print_functions(result);
    print_method(result);
    if (result->plan)
        print_plan(result);
}
