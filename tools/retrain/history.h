#ifndef MLCC_TOOLS_RETRAIN_HISTORY_H
#define MLCC_TOOLS_RETRAIN_HISTORY_H

#include "tools/cli.h"
#include "train/registry/model_registry.h"

/* Fails with a message, and says so if it must wait for the lock. */
struct history model_registry_open(const struct cli *cli, bool locked);

#endif
