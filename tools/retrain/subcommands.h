#ifndef MLCC_TOOLS_RETRAIN_SUBCOMMANDS_H
#define MLCC_TOOLS_RETRAIN_SUBCOMMANDS_H

#include "tools/cli.h"

extern const struct subcommand collect_subcommand, evolve_subcommand, evaluate_subcommand,
    features_subcommand, models_subcommand, rollback_subcommand, train_subcommand, tree_subcommand;

#endif
