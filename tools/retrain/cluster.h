/* mlcc-retrain collect --slurm. */
#ifndef MLCC_TOOLS_RETRAIN_CLUSTER_H
#define MLCC_TOOLS_RETRAIN_CLUSTER_H

#include "tools/cli.h"

/* Measures the programs on the cluster, merges the results, and returns the exit status. */
int cluster_collect(const struct cli *cli, const struct strings *programs);

#endif
