/* The first stage: the decisions for links that the user allows. It tries allocators and huge pages
 * by linking alone, and then local binding; or for size, trimming. */
#ifndef MLCC_TUNE_STAGES_LINK_STAGE_H
#define MLCC_TUNE_STAGES_LINK_STAGE_H

#include "tune/stages/stage.h"

/* Whether the user allows any of them. */
bool link_stage_belongs(const struct stage_state *state);
void link_stage_run(struct stage_state *state, struct stage_budget budget);

/* For a brief tune: adds to `variant` the first choice of memory that one pair of runs finds
 * faster, and what else is allowed. */
void link_stage_add_defaults(struct tuner *tuner, struct build *start, struct variant *variant);

/* Why the build takes too much memory, or NULL. It measures that, and the plain build's. */
const char *link_stage_check_memory(struct tuner *tuner, struct build *build);

#endif
