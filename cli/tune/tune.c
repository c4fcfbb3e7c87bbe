/* mlcc tune: turns the options into a request for the tuner in tune/, and reports its result. */
#include "base/arena.h"
#include "base/error.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "cli/cli.h"
#include "cli/status_line.h"
#include "cli/summary.h"
#include "cli/tune/report.h"
#include "cli/workload_options.h"
#include "train/registry/tuned_projects.h"
#include "tune/budget.h"
#include "tune/stages.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static void show_progress(const struct tune_progress *progress)
{
    char best[64] = "";
    if (progress->best.speedup > 0)
        snprintf(best, sizeof best, ", best so far %.3f (%.3f to %.3f)", progress->best.speedup,
                 progress->best.low, progress->best.high);
    const int left = (int)progress->seconds_left;
    status_line_show("%s: %d:%02d left, %zu builds%s", progress->stage, left / 60, left % 60,
                     progress->builds, best);
}

static const char *const strategies[] = {[STRATEGY_BAYES] = "bayes",
                                         [STRATEGY_RANDOM] = "random",
                                         [STRATEGY_ANNEAL] = "anneal",
                                         [STRATEGY_NEAT] = "neat"};

static enum strategy read_strategy(const struct cli *cli)
{
    const char *const name = cli_value(cli, "strategy");
    if (!name || string_equal(name, "default"))
        return STRATEGY_BAYES;
    if (string_equal(name, "annealing"))
        return STRATEGY_ANNEAL;
    for (enum strategy i = 0; i < COUNT_OF(strategies); i++)
        if (string_equal(name, strategies[i]))
            return i;
    cli_fail(EXIT_USAGE, "--strategy takes bayes, random, anneal or neat, not '%s'",
             printable(name));
}

/* Returns the factor, such as 1.1 for 10%. */
static double read_percentage(const struct cli *cli, const char *option, double otherwise)
{
    const char *const value = cli_value(cli, option);
    if (!value)
        return otherwise;
    char *suffix;
    const double percent = strtod(value, &suffix);
    if (!isdigit((unsigned char)value[*value == '-']) || percent <= -100 || !isfinite(percent) ||
        (!string_equal(suffix, "%") && (*suffix || percent != 0)))
        cli_fail(EXIT_USAGE, "--%s takes a percentage such as 10%%, not '%s'", option,
                 printable(value));
    return 1 + percent / 100;
}

/* The report's own names for the stages are taken too. */
static struct strings read_stages(const struct cli *cli)
{
    const struct strings words = workload_options_list(cli, "stages");
    const struct strings known = stage_keys();
    struct strings keys = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        if (string_equal(word, "profile"))
            strings_add(&keys, "pgo");
        else if (string_matches(word, "small code cold-code small-code"))
            strings_add(&keys, "cold");
        else if (strings_contain(&known, word))
            strings_add(&keys, word);
        else
            cli_fail(EXIT_USAGE, "there is no stage '%s'; --stages takes some of: %s",
                     printable(word), strings_join(&known, ", "));
    }
    if (strings_contain(&keys, "pgo") && cli_value(cli, "no-pgo"))
        cli_fail(EXIT_USAGE, "--stages asks for a profile and --no-pgo forbids one; leave one out");
    return keys;
}

static const char *read_clock(const struct cli *cli)
{
    const char *const name = cli_value(cli, "clock");
    if (name && !string_matches(name, "cpu wall"))
        cli_fail(EXIT_USAGE, "--clock takes cpu or wall, not '%s'", printable(name));
    return name;
}

static void announce(const char *sentence)
{
    status_line_clear();
    cli_warn("%s", printable(sentence));
}

static _Noreturn void fail(const struct strings *other_obstacles)
{
    if (other_obstacles->count == 0 || signals_interrupted())
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    struct text list = {0};
    for (size_t i = 0; i <= other_obstacles->count; i++)
        text_format(
            &list, "\n  %zu. %s", i + 1,
            printable(i < other_obstacles->count ? other_obstacles->items[i] : error_last()));
    cli_fail(EXIT_FAILURE, "%zu things stand in the way:%s", other_obstacles->count + 1, list.data);
}

/* Registers the project, so that `mlcc-retrain collect` can tune it again for more measurements. */
static void register_project(const struct cli *cli, const struct tune_result *result)
{
    static const char *const kept[] = {"build",  "run",        "clean",      "check",  "check-run",
                                       "output", "objective",  "max-growth", "serve",  "ready",
                                       "clock",  "max-memory", "metric",     "higher", "lower"};
    struct tuned_project project = {.program = result->program, .directory = path_resolve(".")};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const struct strings *const values = cli_values(cli, kept[i]);
        for (size_t j = 0; j < values->count; j++)
            strings_add(
                &project.arguments,
                string_format("--%s%s%s", kept[i], *values->items[j] ? "=" : "", values->items[j]));
    }
    if (project.directory &&
        !tuned_projects_add(cli_settings(cli), &project, result->root, &result->files))
        cli_warn("the project is not registered for nightly measuring: %s",
                 printable(error_last()));
}

static int run(const struct cli *cli)
{
    workload_options_require(cli, true);
    const double budget = cli_seconds(cli, "budget", 0);
    struct tune_request request = {
        .measure =
            {
                .project = &cli->project,
                .build = cli_value(cli, "build"),
                .clean = cli_value(cli, "clean"),
                .check = cli_value(cli, "check"),
                .runs = *cli_values(cli, "run"),
                .check_runs = *cli_values(cli, "check-run"),
                .outputs = *cli_values(cli, "output"),
                .objective = workload_options_objective(cli),
                .metric = workload_options_metric(cli),
                .needs_metric = workload_options_need_metric(cli),
                .serve = cli_value(cli, "serve"),
                .ready = cli_value(cli, "ready"),
                .clock = read_clock(cli),
                .time_limit = budget > 0 ? budget : USUAL_BUDGET,
            },
        .budget = budget,
        .most_size = read_percentage(cli, "max-growth", INFINITY),
        .pgo = !cli_value(cli, "no-pgo"),
        .consent = workload_options_consent(cli, &cli->project),
        .most_memory = read_percentage(cli, "max-memory", 0),
        .refresh = cli_value(cli, "refresh") != NULL,
        .strategy = read_strategy(cli),
        .seed = cli_count(cli, "seed", 0, 0),
        .stages = read_stages(cli),
        .show = show_progress,
        .announce = announce,
    };
    if (strings_contain(&request.stages, "lto"))
        consent_add(&request.consent, "lto");
    request.lto = consent_has(&request.consent, "lto");
    request.instruction_set = consent_instruction_set(&request.consent);
    if (request.instruction_set && request.stages.count > 0)
        strings_add(&request.stages, "processor");
    const struct settings *const settings = cli_settings(cli);
    if (budget == 0)
        announce("with no --budget, the first build shows how long to take: 5 min or more");

    struct tune_result result;
    const bool done = tune(&request, &result);
    status_line_clear();
    if (!done)
        fail(&result.obstacles);
    register_project(cli, &result);
    for (size_t i = result.announced; i < result.warnings.count; i++)
        cli_warn("%s", printable(result.warnings.items[i]));
    json_t *const summary = tune_to_json(&result, strategies[request.strategy]);
    if (!summary_save(settings, "tune", result.root, summary))
        cli_warn("the tune is not kept for 'mlcc report': %s", printable(error_last()));
    if (cli_value(cli, "json"))
        json_print(summary);
    else
        tune_print_text(&result, summary);
    return EXIT_SUCCESS;
}

const struct subcommand tune_subcommand = {
    .name = "tune",
    .summary = "Searches for the build that runs your workload fastest, and writes mlcc.plan.",
    .options =
        {{"build", "CMD", "builds the project; required"},
         {"run", "CMD", "a workload to time; required, and may be repeated"},
         {"clean", "CMD", "removes what the build made, if it cannot tell what is out of date"},
         {"budget", "TIME", "how long to take in all (5m, or more if builds or runs are slow)"},
         METRIC_OPTIONS,
         {"serve", "CMD", "a server for the workloads, which is measured in their place"},
         {"ready", "CMD", "exits with 0 once the server is ready (it is when it listens)"},
         {"clock", "NAME", "cpu or wall (cpu, unless that says too little)"},
         {"stages", "LIST",
          "some of link, calls, pgo, lto, inlining, processor, defaults, functions, cold (all)"},
         {"allow", "LIST", ALLOW_SUMMARY "; march=x86-64-v2 or -v3"},
         {"refresh", NULL, "renew the plan's profile, and search only what is new or stale"},
         {"lto", NULL, "allow link-time optimisation"},
         {"no-pgo", NULL, "do not use profile-guided optimisation"},
         {"objective", "NAME", "speed or size (size for a build with -Os, else speed)"},
         {"max-growth", "N%", "the most that the code may grow"},
         {"max-memory", "N%", "the most that peak memory may grow (25%, or 16 MB if more)"},
         {"check-run", "CMD", "a workload that only validates; may be repeated"},
         {"output", "FILE", "a file that a workload writes, to compare; may be repeated"},
         {"check", "CMD",
          "decides if a run's output, on its stdin, is right, in place of comparing"},
         {"strategy", "NAME", "bayes, random, anneal or neat (bayes)"},
         {"seed", "N", "for the search's random choices (0)"},
         CLI_JSON_OPTION},
    .run = run,
};
