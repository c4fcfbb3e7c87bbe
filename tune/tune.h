/* Tuning: builds a project in many ways, times its workloads, and writes the plan that wins.
 * docs/tuning.md describes the method, and docs/internals/architecture.md how this folder is
 * divided. */
#ifndef MLCC_TUNE_TUNE_H
#define MLCC_TUNE_TUNE_H

#include "tune/request.h"
#include "tune/result.h"

/* Runs a tune in the current folder, and fills in `result`. On failure, the last error has the
 * cause and the cure. Either way, the tree holds no trial. It may return in a child process, whose
 * exit status the calling process then takes as its own. */
bool tune(const struct tune_request *request, struct tune_result *result);

#endif
