/* mlcc run: samples a workload, and shows and records its hotspots. stdout belongs to the workload,
 * so all that this prints goes to stderr. */
#include "base/arena.h"
#include "base/clock.h"
#include "base/compiler/compiler.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/host.h"
#include "base/process/signals.h"
#include "cache/feedback/feedback.h"
#include "cli/choices_summary.h"
#include "cli/cli.h"
#include "cli/summary.h"
#include "measure/hotspots.h"
#include "measure/linked_units.h"
#include "measure/run/pair.h"
#include "measure/run/perf_data.h"
#include "measure/run/sampler.h"
#include "predict/options/decision.h"
#include "profile/link_lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_ROWS = 15 };

struct observed {
    struct side side;
    enum sampling sampling;
    struct hotspots hotspots;
    const char *advice; /* on what to do next, or NULL */
};

static double share_of(const struct observed *run, const struct hotspot *hotspot)
{
    return (double)hotspot->function.samples / (double)run->side.samples.count;
}

/* The arguments are left out: they may be private, and feedback is meant to be shared. */
static bool record(const struct observed *run, const struct settings *settings)
{
    const struct child *const child = &run->side.child;
    struct hash id = {0};
    hash_add_string(&id, string_format("%.9f %d", clock_read(CLOCK_REALTIME), (int)getpid()));
    struct run_record record = {
        .id = hash_to_string(id),
        .program = path_base(child->path),
        .cpu = host_cpu(),
        .sampler = sampling_name(run->sampling),
        .outcome = child->status == 0 ? "ok" : "failed",
        .cpu_us = (uint64_t)(child->cpu_seconds * 1e6),
        .wall_us = (uint64_t)(child->wall_seconds * 1e6),
        .samples = run->side.samples.count,
    };
    for (const struct hotspot *it = run->hotspots.items;
         it < run->hotspots.items + run->hotspots.count; it++) {
        if (it->build && !record.compiler) {
            record.compiler = it->build->compiler;
            record.options = it->build->options;
            record.mode = it->build->mode;
        }
        if (it->build)
            *ARENA_PUSH(record.functions, record.count) = it->function;
    }
    linked_units_add(&run->hotspots, settings, &record);
    struct text text = {0};
    record_write(&(const struct record){RECORD_RUN, .run = record}, &text);
    return feedback_add(feedback_directory(settings), &text);
}

static void print_text(const struct observed *run)
{
    const struct child *const child = &run->side.child;
    fprintf(stderr, "\nmlcc: %.3f s, %.3f s of CPU; %zu samples by %s\n", child->wall_seconds,
            child->cpu_seconds, run->side.samples.count, sampling_name(run->sampling));
    if (run->hotspots.count > 0)
        fprintf(stderr, "%6s  %-28s %-20s %s\n", "share", "function", "file", "decision");
    for (size_t i = 0; i < run->hotspots.count && i < MOST_ROWS; i++) {
        const struct hotspot *const it = &run->hotspots.items[i];
        const struct function_record *const function = &it->function;
        const char *choices = it->build ? "none" : "-";
        if (function->choices)
            choices = string_format("%s: %s", origin_name(function->origin),
                                    choices_summary(function->choices));
        fprintf(stderr, "%5.1f%%  %-28s %-20s %s\n", 100 * share_of(run, it),
                printable(function->name ? function->name : "(no symbol)"),
                printable(it->build ? function->unit : path_base(it->file)), printable(choices));
    }
    if (run->advice)
        fprintf(stderr, "%s.\n", printable(run->advice));
}

static json_t *to_json(const struct observed *run)
{
    json_t *const functions = json_array();
    for (const struct hotspot *it = run->hotspots.items;
         it < run->hotspots.items + run->hotspots.count; it++) {
        struct strings flags;
        struct strings passes;
        choices_split(it->function.choices, &flags, &passes);
        json_array_append_new(
            functions,
            json_pack("{so so so sI sf so so so}", "name", json_text(it->function.name), "binary",
                      json_text(it->file), "file", json_text(it->function.unit), "samples",
                      (json_int_t)it->function.samples, "share", share_of(run, it), "origin",
                      json_text(origin_name(it->function.origin)), "flags", json_texts(&flags),
                      "passes", json_texts(&passes)));
    }
    const struct child *const child = &run->side.child;
    return json_pack("{so sf sf sI ss so}", "advice", json_text(run->advice), "seconds",
                     child->wall_seconds, "cpu_seconds", child->cpu_seconds, "samples",
                     (json_int_t)run->side.samples.count, "sampler", sampling_name(run->sampling),
                     "functions", functions);
}

/* Only a program that mlcc has built can follow it. */
static const char *advice_for(const struct observed *run, const struct programs_memory *all)
{
    struct programs_memory built = {0};
    for (size_t i = 0; i < all->count; i++) {
        bool is_built = false;
        for (const struct hotspot *it = run->hotspots.items;
             it < run->hotspots.items + run->hotspots.count; it++)
            is_built |= it->build && path_is_within(it->file, path_directory(all->items[i].path));
        if (is_built)
            *ARENA_PUSH(built.items, built.count) = all->items[i];
    }
    return link_advice(&built, &(const struct consent){0}, "mlcc profile --allow ");
}

static void record_and_show(const struct cli *cli, struct observed *run,
                            const struct programs_memory *memory)
{
    run->hotspots = hotspots_of(&run->side.samples);
    hotspots_find_builds(&run->hotspots, &cli->project.settings);
    run->advice = run->advice ? run->advice : advice_for(run, memory);
    json_t *const summary = to_json(run);
    if (!record(run, &cli->project.settings) ||
        (run->hotspots.count > 0 &&
         !summary_save(&cli->project.settings, "run", cli->project.root, summary)))
        cli_warn("the run is not recorded: %s", printable(error_last()));
    if (cli_value(cli, "json"))
        json_print_to(stderr, summary);
    else if (!cli_value(cli, "quiet"))
        print_text(run);
}

/* Its CPU time is only that in user space, as the samples show it. */
static int sample_process(const struct cli *cli)
{
    const uint64_t pid = cli_count(cli, "pid", 1, 0);
    const char *const path = cli_value(cli, "output") ? cli_value(cli, "output") : "perf.data";
    const double seconds = cli_seconds(cli, "for", 0);
    if (pid > INT32_MAX)
        cli_fail(EXIT_USAGE, "--pid takes the id of a process, not '%ju'", (uintmax_t)pid);
    const char *const program = path_resolve(string_format("/proc/%ju/exe", (uintmax_t)pid));
    const double started = clock_read(CLOCK_MONOTONIC);
    if (seconds == 0 && !cli_value(cli, "json") && !cli_value(cli, "quiet"))
        cli_warn("sampling until the process ends, or Ctrl-C");
    struct perf_data data;
    if (!perf_data_record((pid_t)pid, seconds, path))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    struct observed run = {
        .side.child = {.path = program ? program : "process",
                       .wall_seconds = clock_read(CLOCK_MONOTONIC) - started},
        .sampling = SAMPLING_PERF,
        .advice = string_format(
            "To make a profile of these samples, run: mlcc profile --from %s --build CMD", path)};
    if (!perf_data_read(path, &data))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    if (data.samples.count == 0)
        cli_fail(EXIT_FAILURE,
                 "process %ju was idle, so there are no samples; sample it while it has work",
                 (uintmax_t)pid);
    run.side.samples = data.samples;
    run.side.child.cpu_seconds = (double)data.samples.count * SAMPLER_PERIOD_NS / 1e9;
    record_and_show(cli, &run, &(const struct programs_memory){0});
    return EXIT_SUCCESS;
}

static int run_workload(const struct cli *cli)
{
    if ((cli_value(cli, "pid") != NULL) == (cli->operands.count > 0))
        cli_fail(EXIT_USAGE, "give either a command or --pid; see 'mlcc run --help'");
    if (cli_value(cli, "pid"))
        return sample_process(cli);
    if (cli_value(cli, "for") || cli_value(cli, "output"))
        cli_fail(EXIT_USAGE, "--for and --output go only with --pid");
    struct observed run = {
        .side.child = {.path = cli->operands.items[0],
                       .arguments = cli->operands,
                       .no_kill_timeout = true},
        .sampling = sampler_is_allowed() ? SAMPLING_PERF : SAMPLING_TIMER,
    };
    if (program_candidates(run.side.child.path).count == 0)
        cli_fail(access(run.side.child.path, F_OK) == 0 ? 126 : 127,
                 "cannot run '%s': there is no such program", printable(run.side.child.path));
    /* The workload's processes open the file by this name, and nothing is left behind. */
    const char *const reports = string_format("/proc/%d/fd/%d", (int)getpid(), file_anonymous());
    memory_counter_attach(&run.side.child, reports);
    if (!side_run(&run.side, run.sampling) && (!signals_interrupted() || run.side.child.pid <= 0))
        cli_fail(126, "%s", printable(error_last()));
    const struct programs_memory memory = memory_counter_read(reports);
    record_and_show(cli, &run, &memory);
    child_exit_like(run.side.child.status);
}

const struct subcommand run_subcommand = {
    .name = "run",
    .operands = "[-- COMMAND [ARGUMENTS...]]",
    .most_operands = SIZE_MAX,
    .takes_command = true,
    .summary = "Runs a workload, and shows and records where it spends its time.",
    .options = {{"pid", "PID",
                 "in place of a command, sample a running process and its children, with perf"},
                {"for", "TIME",
                 "stop sampling it after this long, such as 30s (when it ends, or at Ctrl-C)"},
                {"output", "FILE", "write its samples here, for 'mlcc profile --from' (perf.data)"},
                {"quiet", NULL, "record the samples, and print nothing"},
                {"json", NULL, "print JSON, also on stderr"}},
    .run = run_workload,
};
