/* What to try next at a site. */
#ifndef MLCC_TUNE_SEARCH_PROPOSE_H
#define MLCC_TUNE_SEARCH_PROPOSE_H

#include "tune/search/search_state.h"

/* A decision that has not been tried, if the site's strategy can find one. `progress` runs from 0
 * to 1 over the search. For STRATEGY_NEAT, nursery.h proposes instead. */
struct choices search_state_propose(struct search_state *search_state, double progress);

/* The best decision without the moves that seem to matter least. False once each of its moves has
 * been found to be needed. Call again after the result has been added and reviewed. */
bool search_state_propose_simpler(struct search_state *search_state, struct choices *choices);

#endif
