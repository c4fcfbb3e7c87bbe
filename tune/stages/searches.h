/* The stages that search among many candidates, with search_loop.h. */
#ifndef MLCC_TUNE_STAGES_SEARCHES_H
#define MLCC_TUNE_STAGES_SEARCHES_H

#include "tune/stages/stage.h"

/* Searches the inlining settings of each file. It uses all of its budget only if they pay. */
void inlining_stage_run(struct stage_state *state, struct stage_budget budget);

/* Searches flags for each hot function, and then removes those that do not matter. */
void functions_stage_run(struct stage_state *state, struct stage_budget budget);

/* Starts the search by function without the PGO profile, and sets `without_pgo_is_close`. */
void without_pgo_stage_start(struct stage_state *state, struct stage_budget budget);

/* Whether that search is so far ahead that the build with the profile deserves no more time. */
bool without_pgo_is_far_ahead(const struct stage_state *state);

/* If the two searches are close, runs both further. Then keeps the better one as the incumbent. */
void without_pgo_stage_decide(struct stage_state *state, struct stage_budget budget);

#endif
