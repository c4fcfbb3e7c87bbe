/* The stage of `mlcc tune --refresh` that builds the project's plan again, with a new profile. */
#ifndef MLCC_TUNE_STAGES_REFRESH_STAGE_H
#define MLCC_TUNE_STAGES_REFRESH_STAGE_H

#include "tune/stages/stage.h"

void refresh_stage_run(struct stage_state *state, struct stage_budget budget);

#endif
