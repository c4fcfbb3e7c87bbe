/* The default strategy's model of a site: a body's gain is the sum of its moves' effects, plus a
 * part of its own. Its priors come from the trained model, and widen for the few moves that prove
 * to matter. */
#ifndef MLCC_TUNE_SEARCH_SURROGATE_H
#define MLCC_TUNE_SEARCH_SURROGATE_H

#include "tune/search/search_data.h"

/* Updates the site's hunches, and its beliefs about its bodies. */
void surrogate_review(struct search_state *search_state);

/* For each move, a draw of what it is worth, as for search_state_utility(). `daring` scales the
 * draw's deviations: 0 gives the means. */
double *surrogate_draw(struct search_state *search_state, double exploration);

#endif
