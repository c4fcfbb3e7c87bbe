/* Tries the choices that depend on the processor more than on the code: an instruction set that
 * --allow names, branch padding, the alignment and the order of hot functions, and -mtune. */
#ifndef MLCC_TUNE_STAGES_PROCESSOR_STAGE_H
#define MLCC_TUNE_STAGES_PROCESSOR_STAGE_H

#include "tune/stages/stage.h"

const char *processor_stage_skip_reason(const struct stage_state *state);
void processor_stage_run(struct stage_state *state, struct stage_budget budget);

#endif
