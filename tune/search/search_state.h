/* One place where a search tries decisions, a function or a file, and all that it has learnt there.
 * It knows nothing of building or timing. A gain is the log of a speed-up of the site's own code.
 */
#ifndef MLCC_TUNE_SEARCH_SEARCH_STATE_H
#define MLCC_TUNE_SEARCH_SEARCH_STATE_H

#include "tune/search/mutation_set.h"
#include "tune/search/search_data.h"

void search_state_start(struct search_state *search_state, uint64_t code, uint64_t size);

/* Notes what a decision was built to, and returns the body's index. */
size_t search_state_add(struct search_state *search_state, const struct choices *choices,
                        uint64_t code, uint64_t size);
void search_state_observe(struct search_state *search_state, size_t version, double gain,
                          double variance);
bool search_state_has_tried(const struct search_state *search_state, const struct choices *choices);

/* Brings the beliefs and the best body up to date. */
void search_state_review(struct search_state *search_state);

/* The share of the whole that a body is believed to save, less the price of its bytes and flags.
 * `caution` is how many standard deviations to take off its gain. */
double search_state_utility(const struct search_state *search_state, size_t version,
                            double caution);
/* The best body but `other`, which may be SIZE_MAX. */
size_t search_state_best_but(const struct search_state *search_state, size_t other);
/* How much the choice of the best stands to improve from measuring a body once more, with this
 * variance. */
double search_state_promise(const struct search_state *search_state, size_t version,
                            double variance);

#endif
