/* The options that `mlcc tune` and `mlcc profile` share. On a mistake, these exit with a message.
 */
#ifndef MLCC_TOOLS_WORKLOAD_OPTIONS_H
#define MLCC_TOOLS_WORKLOAD_OPTIONS_H

#include "tools/cli.h"

/* Requires --build and --run, and settings that let a build use a plan. */
void workload_options_require(const struct cli *cli);

/* "speed", "size", or NULL if --objective is not given. */
const char *workload_options_objective(const struct cli *cli);

#endif
