#include "cli/workload_options.h"

#include "base/error.h"

#include <stdlib.h>

static void require(const struct cli *cli, const char *option, const char *example)
{
    const char *const name = cli->subcommand->name;
    const struct strings *const values = cli_values(cli, option);
    if (values->count == 0 || strings_contain(values, ""))
        cli_fail(EXIT_USAGE, "%s needs --%s CMD, such as --%s %s; see 'mlcc %s --help'", name,
                 option, option, example, name);
}

void workload_options_require(const struct cli *cli, bool needs_run)
{
    require(cli, "build", "make");
    if (needs_run)
        require(cli, "run", "'./app input'");
    if (cli_value(cli, "ready") && !cli_value(cli, "serve"))
        cli_fail(EXIT_USAGE, "--ready needs --serve CMD, which starts the server");
    const struct settings *const settings = cli_settings(cli);
    if (settings_is(settings, SETTING_PLAN, "none"))
        cli_fail(EXIT_FAILURE,
                 "%s turns plans off, so no build would use the result; remove that setting",
                 printable(settings->of[SETTING_PLAN].origin));
}

const char *workload_options_objective(const struct cli *cli)
{
    const char *const name = cli_value(cli, "objective");
    if (name && !string_matches(name, "speed size"))
        cli_fail(EXIT_USAGE, "--objective takes speed or size, not '%s'", printable(name));
    return name;
}

struct metric workload_options_metric(const struct cli *cli)
{
    const struct metric metric = {cli_value(cli, "metric"), cli_value(cli, "higher") != NULL};
    const bool lower = cli_value(cli, "lower") != NULL;
    if ((metric.pattern || metric.higher) && metric.higher == lower)
        cli_fail(EXIT_USAGE, "--metric needs either --higher or --lower, to say which is better");
    if (metric.higher && !metric.pattern)
        cli_fail(EXIT_USAGE, "--higher needs --metric REGEX, such as --metric 'score: ([0-9.]+)'");
    if (metric.pattern && !metric_check_pattern(metric.pattern))
        cli_fail(EXIT_USAGE, "--metric '%s' cannot be used: %s", printable(metric.pattern),
                 error_last());
    return metric;
}

bool workload_options_need_metric(const struct cli *cli)
{
    return cli_value(cli, "metric") || cli_value(cli, "lower");
}

void workload_options_print_everyday_command(const struct everyday_command *everyday)
{
    static const char *const leads[] = {
        [EVERYDAY_BUILD_AS_BEFORE] = "Your normal build goes through mlcc, and so uses the plan",
        [EVERYDAY_CONFIGURE_ONCE] = "For your normal build to use the plan, run this once",
        [EVERYDAY_BUILD_THIS_WAY] = "To use the plan, build with"};
    printf("%s:\n  %s\n", leads[everyday->kind], printable(everyday->command));
}

struct strings workload_options_list(const struct cli *cli, const char *option)
{
    const struct strings words = strings_split(strings_join(cli_values(cli, option), ","), ", ");
    if (cli_value(cli, option) && words.count == 0)
        cli_fail(EXIT_USAGE,
                 "--%s needs a list, with commas between its items; see 'mlcc %s --help'", option,
                 cli->subcommand->name);
    return words;
}

struct consent workload_options_consent(const struct cli *cli, const struct project *project)
{
    struct consent consent = settings_consent(&project->settings);
    struct strings words = workload_options_list(cli, "allow");
    if (cli_value(cli, "lto"))
        strings_add(&words, "lto");
    if (!consent_add(&consent, strings_join(&words, ",")))
        cli_fail(EXIT_USAGE, "--allow: %s", printable(error_last()));
    return consent;
}
