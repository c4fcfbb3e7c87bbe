/* mlcc-retrain collect --slurm: measures the corpus in shards on a cluster. */
#ifndef MLCC_CLI_RETRAIN_CLUSTER_H
#define MLCC_CLI_RETRAIN_CLUSTER_H

#include "cli/cli.h"

/* Measures the programs on the cluster, merges the results, and returns the exit status. */
int cluster_collect(const struct cli *cli, const struct strings *programs);

#endif
