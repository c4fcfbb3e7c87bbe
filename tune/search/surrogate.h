/* The surrogate model of the default strategy. It takes the gain of a version of the code to be the
 * sum of its mutations' effects, plus a residual of its own. The priors come from the trained
 * model, and widen for the few mutations that prove to matter. */
#ifndef MLCC_TUNE_SEARCH_SURROGATE_H
#define MLCC_TUNE_SEARCH_SURROGATE_H

#include "tune/search/search_data.h"

/* Refits the model, and updates each mutation's posterior and each measured version's estimated
 * gain. */
void surrogate_review(struct search_state *search_state);

/* Returns an array in the arena with a posterior draw of each mutation's utility, in the units of
 * search_state_utility(). `exploration` scales the random part: 0 gives the means. */
double *surrogate_draw(struct search_state *search_state, double exploration);

#endif
