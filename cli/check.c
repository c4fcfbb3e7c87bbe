/* mlcc check: whether the latest build still had the plan's tuning where the time is spent. */
#include "cli/cli.h"
#include "cli/coverage.h"
#include "profile/link_lines.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_LISTED = 20 };

static double read_minimum(const struct cli *cli)
{
    const char *const value = cli_value(cli, "min");
    char *suffix;
    const double percent = strtod(value ? value : "80%", &suffix);
    if (value && (!isdigit((unsigned char)*value) || percent > 100 || !string_equal(suffix, "%")))
        cli_fail(EXIT_USAGE, "--min takes a percentage such as 80%%, not '%s'", printable(value));
    return percent / 100;
}

static json_t *to_json(const struct coverage *coverage, const char *reason)
{
    json_t *const stale = json_array();
    for (const struct stale_item *it = coverage->stale;
         it < coverage->stale + coverage->stale_count; it++)
        json_array_append_new(stale,
                              json_pack("{sososssfso}", "file", json_text(it->file), "function",
                                        json_text(it->function), "part", it->part, "share",
                                        it->share, "why", json_text(it->why)));
    return json_pack("{sfsososo}", "covered", coverage->covered, "stale", stale, "reason",
                     json_text(reason), "warnings", json_texts(&coverage->warnings));
}

/* Rounded down, so that what is printed is never above a minimum that was missed. */
static double percent_of(double share)
{
    return (double)(long)(share * 1000 + 1e-6) / 10;
}

static void print_text(const struct coverage *coverage)
{
    printf("%.1f%% of the profiled run time still has its tuning.\n",
           percent_of(coverage->covered));
    if (coverage->stale_count > 0)
        printf("\n%6s  %-7s  %s\n", "lost", "of", "in");
    for (size_t i = 0; i < coverage->stale_count && i < MOST_LISTED; i++) {
        const struct stale_item *const item = &coverage->stale[i];
        printf("%5.1f%%  %-7s  %s%s%s: %s\n", 100 * item->share, item->part, printable(item->file),
               item->function ? ":" : "", printable(item->function), printable(item->why));
    }
    if (coverage->stale_count > MOST_LISTED)
        printf("and %zu more; --json lists all\n", coverage->stale_count - MOST_LISTED);
}

/* Its links are then plain ones. */
static const char *missing_allocator(const struct project *project)
{
    struct plan plan;
    const char *const compiler = settings_get(&project->settings, SETTING_COMPILER);
    return project->plan_path && plan_load(project->plan_path, &plan)
               ? link_lines_missing_allocator(&plan, &(const struct consent){0}, compiler)
               : NULL;
}

static int run(const struct cli *cli)
{
    const double minimum = read_minimum(cli);
    const struct project project = cli_project_of_build(cli);
    const struct coverage coverage = coverage_measure(project.plan_path, &project.settings);
    const char *reason = missing_allocator(&project);
    reason = reason ? reason : coverage.reason ? coverage.reason : coverage.bypassed_link;
    if (!reason && coverage.covered < minimum - 1e-9)
        reason = string_format("only %.1f%% is covered, and the minimum is %g%%; run 'mlcc "
                               "profile' again, or 'mlcc tune --refresh' for a tuned plan",
                               percent_of(coverage.covered), 100 * minimum);
    if (cli_value(cli, "json"))
        json_print(to_json(&coverage, reason));
    else if (!coverage.reason)
        print_text(&coverage);
    fflush(stdout);
    for (size_t i = 0; i < coverage.warnings.count; i++)
        cli_warn("%s", printable(coverage.warnings.items[i]));
    if (reason)
        cli_warn("%s", printable(reason));
    return reason ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand check_subcommand = {
    .name = "check",
    .summary =
        "Says how much of the plan still applied in the latest build, and fails if too little.",
    .options = {{"min", "N%", "the least of the profiled run time that must be covered (80%)"},
                CLI_JSON_OPTION},
    .run = run,
};
