/* The options that `mlcc tune` and `mlcc profile` share. On a mistake, these exit with a message.
 */
#ifndef MLCC_CLI_WORKLOAD_OPTIONS_H
#define MLCC_CLI_WORKLOAD_OPTIONS_H

#include "cli/cli.h"
#include "measure/build/everyday_command.h"
#include "measure/metric.h"

/* Requires --build and --run, and settings that let a build use a plan. */
void workload_options_require(const struct cli *cli, bool needs_run);

/* "speed", "size", or NULL if --objective is not given. */
const char *workload_options_objective(const struct cli *cli);

/* clang-format off */
#define METRIC_OPTIONS \
    {"metric", "REGEX", \
     "go by the number that its first group matches in the output, not by time"}, \
    {"higher", NULL, "a higher metric is better"}, \
    {"lower", NULL, "a lower metric is better"}
/* clang-format on */

/* Reads those three, or exits with a usage error. */
struct metric workload_options_metric(const struct cli *cli);
/* Whether the user expects a metric, so that it is an error if there is none. */
bool workload_options_need_metric(const struct cli *cli);

/* Prints how later builds get the plan. */
void workload_options_print_everyday_command(const struct everyday_command *everyday);

#define ALLOW_SUMMARY "all, or some of lto, allocator, huge-pages, bind-local, inline-stdio, trim"

/* The words of every value of the option, which commas separate. */
struct strings workload_options_list(const struct cli *cli, const char *option);

/* What --allow, --lto and the project's `allow` setting allow together. */
struct consent workload_options_consent(const struct cli *cli, const struct project *project);

#endif
