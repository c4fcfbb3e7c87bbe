/* mlcc compare: times two shell commands against each other. */
#include "measure/compare.h"
#include "base/error.h"
#include "tools/cli.h"

#include <stdio.h>
#include <stdlib.h>

static void print(const struct comparison *comparison)
{
    for (size_t i = 0; i < 2; i++)
        printf("%c  %9.1f ms  %s\n", "AB"[i], 1000 * comparison -> seconds[i],
               printable(comparison->commands[i]));
    const char *conclusion = "no clear difference";
    if (comparison->interval.low > 1)
        conclusion = "B is faster";
    else if (comparison->interval.high < 1)
        conclusion = "B is slower";
    printf("\nSpeed-up of B over A: %.3f (95%% interval %.3f to %.3f): %s.\n",
           comparison->interval.speedup, comparison->interval.low, comparison->interval.high,
           conclusion);
    printf("From %zu runs of each, %s.\n", comparison->runs,
           comparison->alternate ? "in turn, by wall clock" : "at once on one core, by CPU time");
    if (!comparison->same_output)
        puts("The two commands print different output.");
}

static int run(const struct cli *cli)
{
    struct comparison comparison = {
        .commands = {cli->operands.items[0], cli->operands.items[1]},
        .blocks = (size_t)cli_count(cli, "blocks", 2, 5),
        .alternate = cli_value(cli, "alternate") != NULL,
    };
    if (!comparison_run(&comparison))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    if (cli_value(cli, "json"))
        json_print(json_pack("{sfsfsfs[ff]sIsssb}", "speedup", comparison.interval.speedup, "low",
                             comparison.interval.low, "high", comparison.interval.high, "seconds",
                             comparison.seconds[0], comparison.seconds[1], "runs",
                             (json_int_t)comparison.runs, "method",
                             comparison.alternate ? "alternate" : "paired", "same_output",
                             comparison.same_output));
    else
        print(&comparison);
    return EXIT_SUCCESS;
}

const struct subcommand compare_subcommand = {
    .name = "compare",
    .operands = "CMD_A CMD_B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Times two shell commands against each other.",
    .options = {{"blocks", "N", "blocks of four runs of each command (5)"},
                {"alternate", NULL, "run them in turn, for commands that cannot run at once"},
                CLI_JSON_OPTION},
    .run = run,
};
