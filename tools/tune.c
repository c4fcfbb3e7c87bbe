/* mlcc tune: turns the options into a request for the tuner in tune/, and reports its result. */
#include "base/arena.h"
#include "base/error.h"
#include "base/path.h"
#include "tools/cli.h"
#include "tools/progress.h"
#include "tools/summary.h"
#include "tools/tune_report.h"
#include "tools/workload_options.h"
#include "train/registry/tuned_projects.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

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

static double read_most_size(const struct cli *cli)
{
    const char *const value = cli_value(cli, "max-growth");
    if (!value)
        return INFINITY;
    char *suffix;
    const double percent = strtod(value, &suffix);
    if (!isdigit((unsigned char)value[*value == '-']) || percent <= -100 || !isfinite(percent) ||
        (!string_equal(suffix, "%") && (*suffix || percent != 0)))
        cli_fail(EXIT_USAGE, "--max-growth takes a percentage such as 10%%, not '%s'",
                 printable(value));
    return 1 + percent / 100;
}

/* Registers the project, so that `mlcc-retrain collect` can tune it again for more measurements. */
static void register_project(const struct cli *cli, const struct tune_result *result)
{
    static const char *const kept[] = {"build",     "run",    "clean",     "check",
                                       "check-run", "output", "objective", "max-growth"};
    struct tuned_project project = {.program = result->program, .directory = path_resolve(".")};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const struct strings *const values = cli_values(cli, kept[i]);
        for (size_t j = 0; j < values->count; j++)
            strings_add(&project.arguments, string_format("--%s=%s", kept[i], values->items[j]));
    }
    if (project.directory &&
        !tuned_projects_add(cli_settings(cli), &project, result->root, &result->files))
        cli_warn("the project is not registered for nightly measuring: %s",
                 printable(error_last()));
}

static int run(const struct cli *cli)
{
    workload_options_require(cli);
    const double budget = cli_seconds(cli, "budget", 300);
    const struct tune_request request = {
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
                .time_limit = budget,
            },
        .budget = budget,
        .most_size = read_most_size(cli),
        .pgo = !cli_value(cli, "no-pgo"),
        .lto = cli_value(cli, "lto") != NULL,
        .refresh = cli_value(cli, "refresh") != NULL,
        .strategy = read_strategy(cli),
        .seed = cli_count(cli, "seed", 0, 0),
        .show = progress_show,
    };
    const struct settings *const settings = cli_settings(cli);

    struct tune_result result;
    const bool done = tune(&request, &result);
    progress_clear();
    if (!done)
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    register_project(cli, &result);
    for (size_t i = 0; i < result.warnings.count; i++)
        cli_warn("%s", printable(result.warnings.items[i]));
    json_t *const summary = tune_to_json(&result, strategies[request.strategy]);
    if (!summary_save(settings, "tune", result.root, summary))
        cli_warn("the tune is not kept for 'mlcc report': %s", printable(error_last()));
    if (cli_value(cli, "json"))
        json_print(summary);
    else
        tune_print_text(&result);
    return EXIT_SUCCESS;
}

const struct subcommand tune_subcommand = {
    .name = "tune",
    .summary = "Searches for the build that runs your workload fastest, and writes mlcc.plan.",
    .options = {{"build", "CMD", "builds the project; required"},
                {"run", "CMD", "a workload to time; required, and may be repeated"},
                {"clean", "CMD",
                 "removes what the build made, if it cannot tell what is out of date"},
                {"budget", "TIME", "how long to take in all (5m)"},
                {"refresh", NULL, "renew the plan's profile, and search only what is new or stale"},
                {"lto", NULL, "allow link-time optimisation"},
                {"no-pgo", NULL, "do not use profile-guided optimisation"},
                {"objective", "NAME", "speed or size (size for a build with -Os, else speed)"},
                {"max-growth", "N%", "the most that the code may grow"},
                {"check-run", "CMD", "a workload that only validates; may be repeated"},
                {"output", "FILE", "a file that a workload writes, to compare; may be repeated"},
                {"check", "CMD",
                 "decides if a run's output, on its stdin, is right, in place of comparing"},
                {"strategy", "NAME", "bayes, random, anneal or neat (bayes)"},
                {"seed", "N", "for the search's random choices (0)"},
                CLI_JSON_OPTION},
    .run = run,
};
