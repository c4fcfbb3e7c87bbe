/* Proposes the next choices to try on a target, by Thompson sampling, at random or by annealing. */
#ifndef MLCC_TUNE_SEARCH_PROPOSE_H
#define MLCC_TUNE_SEARCH_PROPOSE_H

#include "tune/search/search_state.h"

/* Returns choices that have not been tried, if the strategy can find any in a few draws. `progress`
 * runs from 0 to 1 over the search. For STRATEGY_NEAT, use strategy_neat.h instead. */
struct choices search_state_propose(struct search_state *search_state, double progress);

/* One step of pruning: sets `*choices` to the best choices without the mutations that seem to
 * matter least. Returns false, with the best choices unchanged, once each mutation has proved to be
 * needed. Add and review the result before calling it again. */
bool search_state_propose_simpler(struct search_state *search_state, struct choices *choices);

#endif
