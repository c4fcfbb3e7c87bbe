#ifndef MLCC_TOOLS_SUBCOMMANDS_H
#define MLCC_TOOLS_SUBCOMMANDS_H

#include "tools/cli.h"

/* mlcc's. The wrapper lists their names too, in ccwrap/invocation.c. */
extern const struct subcommand clean_subcommand, compare_subcommand, config_subcommand,
    doctor_subcommand, explain_subcommand, export_subcommand, import_subcommand, run_subcommand,
    stats_subcommand, tune_subcommand;

/* mlcc-retrain's. */
extern const struct subcommand collect_subcommand, evolve_subcommand, evaluate_subcommand,
    features_subcommand, models_subcommand, rollback_subcommand, train_subcommand, tree_subcommand;

#endif
