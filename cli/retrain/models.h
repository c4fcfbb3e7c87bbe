/* Opens the model registry for a subcommand. */
#ifndef MLCC_CLI_RETRAIN_MODELS_H
#define MLCC_CLI_RETRAIN_MODELS_H

#include "cli/cli.h"
#include "train/registry/model_registry.h"

/* Reads the registry, after locking it if `locked`. Says so if it must wait for the lock, and exits
 * with a message on failure. */
struct model_registry model_registry_open(const struct cli *cli, bool locked);

#endif
