#ifndef MLCC_TOOLS_SUBCOMMANDS_H
#define MLCC_TOOLS_SUBCOMMANDS_H

#include "tools/cli.h"

/* The wrapper lists their names too, in ccwrap/invocation.c. */
extern const struct subcommand clean_subcommand, compare_subcommand, config_subcommand,
    doctor_subcommand, explain_subcommand, export_subcommand, import_subcommand, report_subcommand,
    run_subcommand, stamp_subcommand, stats_subcommand, tune_subcommand;

#endif
