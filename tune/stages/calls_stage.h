/* The stage that inlines calls into the C library. That moves time from the library into a
 * function, so only the whole program's time can judge it. */
#ifndef MLCC_TUNE_STAGES_CALLS_STAGE_H
#define MLCC_TUNE_STAGES_CALLS_STAGE_H

#include "tune/stages/stage.h"

/* Whether a function that took time has such a call. */
bool calls_stage_belongs(const struct stage_state *state);
void calls_stage_run(struct stage_state *state, struct stage_budget budget);

#endif
