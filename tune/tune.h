/* Tuning: builds a project in many ways, times its workloads, and writes the plan that wins.
 * docs/tuning.md describes the method, and docs/architecture.md how this folder is divided. */
#ifndef MLCC_TUNE_TUNE_H
#define MLCC_TUNE_TUNE_H

#include "tune/request.h"
#include "tune/result.h"

/* Fails with the cause and the cure in the last error. Either way, the tree holds no trial.
 * May return in a child process, whose exit status the calling process then takes as its own. */
bool tune(const struct tune_request *request, struct tune_result *result);

#endif
