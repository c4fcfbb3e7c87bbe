#ifndef MLCC_TOOLS_RETRAIN_MODELS_H
#define MLCC_TOOLS_RETRAIN_MODELS_H

#include "tools/cli.h"
#include "train/registry/model_registry.h"

/* Fails with a message, and says so if it must wait for the lock. */
struct model_registry model_registry_open(const struct cli *cli, bool locked);

#endif
