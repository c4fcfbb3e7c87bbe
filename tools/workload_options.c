#include "tools/workload_options.h"

#include <stdlib.h>

static void require(const struct cli *cli, const char *option, const char *example)
{
    const char *const name = cli->subcommand->name;
    const struct strings *const values = cli_values(cli, option);
    if (values->count == 0 || strings_contain(values, ""))
        cli_fail(EXIT_USAGE, "%s needs --%s CMD, such as --%s %s; see 'mlcc %s --help'", name,
                 option, option, example, name);
}

void workload_options_require(const struct cli *cli)
{
    require(cli, "build", "make");
    require(cli, "run", "'./app input'");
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
