#ifndef MLCC_TOOLS_RETRAIN_HISTORY_H
#define MLCC_TOOLS_RETRAIN_HISTORY_H

#include "learn/nightly/history.h"
#include "tools/cli.h"

/* Fails with a message, and says so if it must wait for the lock. */
struct history history_open(const struct cli *cli, bool locked);

#endif
