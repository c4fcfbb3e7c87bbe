/* The stages that try one candidate each. A function that ends in _skip_reason returns why its
 * stage does not apply, or NULL if it does. */
#ifndef MLCC_TUNE_STAGES_SINGLE_CANDIDATE_H
#define MLCC_TUNE_STAGES_SINGLE_CANDIDATE_H

#include "tune/stages/stage.h"

/* Makes the first incumbent: the plain build, with the lines that the user has pinned in the plan.
 */
void baseline_stage_run(struct stage_state *state, struct stage_budget budget);

/* Collects a PGO profile, and tries the build that uses it. */
const char *pgo_stage_skip_reason(const struct stage_state *state);
void pgo_stage_run(struct stage_state *state, struct stage_budget budget);

/* Tries link-time optimisation. */
const char *lto_stage_skip_reason(const struct stage_state *state);
void lto_stage_run(struct stage_state *state, struct stage_budget budget);

/* Optimises for size the functions that the workloads hardly run, or all of them when the objective
 * is size. */
const char *cold_stage_skip_reason(const struct stage_state *state);
void cold_stage_run(struct stage_state *state, struct stage_budget budget);

/* What mlcc decides without a tune, for the functions that have samples. */
void defaults_stage_run(struct stage_state *state, struct stage_budget budget);

/* For a brief tune: one candidate with a profile, the defaults or small code, and LTO. */
void brief_stage_run(struct stage_state *state, struct stage_budget budget);

#endif
