/* mlcc compare: times two shell commands against each other. */
#include "measure/compare.h"
#include "base/error.h"
#include "cli/workload_options.h"

#include <stdio.h>
#include <stdlib.h>

static void print(const struct comparison *comparison)
{
    for (size_t i = 0; i < 2; i++)
        printf("%s  %s  %s\n", i == 0 ? "A" : "B",
               comparison->scores[i] > 0 ? string_format("%12.6g", comparison->scores[i])
                                         : string_format("%9.1f ms", comparison->seconds[i] * 1000),
               printable(comparison->commands[i]));
    const char *conclusion = "no clear difference";
    if (comparison->interval.low > 1)
        conclusion = "B is faster";
    else if (comparison->interval.high < 1)
        conclusion = "B is slower";
    printf("\nSpeed-up of B over A: %.3f (95%% interval %.3f to %.3f): %s.\n",
           comparison->interval.speedup, comparison->interval.low, comparison->interval.high,
           conclusion);
    const char *measure = comparison->alternate ? "wall clock" : "CPU time";
    if (comparison->scores[0] > 0 || comparison->load)
        measure = comparison->scores[0] > 0 ? "the metric" : "the servers' CPU time";
    printf("From %zu runs of each, %s, by %s.\n", comparison->runs,
           comparison->alternate ? "in turn" : "at once on one core", measure);
    if (!comparison->same_output && comparison->scores[0] == 0)
        puts("The two commands print different output.");
}

static int run(const struct cli *cli)
{
    struct comparison comparison = {
        .commands = {cli->operands.items[0], cli->operands.items[1]},
        .blocks = (size_t)cli_count(cli, "blocks", 2, 5),
        .alternate = cli_value(cli, "alternate") != NULL,
        .metric = workload_options_metric(cli),
        .needs_metric = workload_options_need_metric(cli),
        .load = cli_value(cli, "load"),
        .ready = cli_value(cli, "ready"),
    };
    if (comparison.ready && !comparison.load)
        cli_fail(EXIT_USAGE, "--ready is for servers, and needs --load CMD");
    if (!comparison_run(&comparison))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    if (cli_value(cli, "json"))
        json_print(json_pack(
            "{sfsfsfs[ff]sIsssbso}", "speedup", comparison.interval.speedup, "low",
            comparison.interval.low, "high", comparison.interval.high, "seconds",
            comparison.seconds[0], comparison.seconds[1], "runs", (json_int_t)comparison.runs,
            "method", comparison.alternate ? "alternate" : "paired", "same_output",
            comparison.same_output, "scores",
            comparison.scores[0] > 0 ? json_pack("[ff]", comparison.scores[0], comparison.scores[1])
                                     : json_null()));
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
                METRIC_OPTIONS,
                {"load", "CMD",
                 "the two commands are servers; compare their CPU time under this load"},
                {"ready", "CMD",
                 "exits with 0 once such a server is ready (it is when it listens)"},
                CLI_JSON_OPTION},
    .run = run,
};
