/* Records a search's results for one target, and picks the best version of its code. It knows
 * nothing of building or timing. The caller gets choices from propose.h, compiles them, and then
 * calls search_state_add(), search_state_observe() and search_state_review(). A `version` argument
 * is an index that search_state_add() returned. */
#ifndef MLCC_TUNE_SEARCH_SEARCH_STATE_H
#define MLCC_TUNE_SEARCH_SEARCH_STATE_H

#include "tune/search/mutation_set.h"
#include "tune/search/search_data.h"

/* Call once the caller's fields are set. `code` and `size` are the hash and the bytes of the
 * target's code with no choices, which becomes version 0. */
void search_state_start(struct search_state *search_state, uint64_t code, uint64_t size);

/* Records that `choices` compiled to code with this hash and size. Returns the index of that
 * version, which is new unless other choices gave the same code. */
size_t search_state_add(struct search_state *search_state, const struct choices *choices,
                        uint64_t code, uint64_t size);

/* Records a measurement of a version's gain, with the variance of its noise. */
void search_state_observe(struct search_state *search_state, size_t version, double gain,
                          double variance);

/* Whether exactly these choices have been added. */
bool search_state_has_tried(const struct search_state *search_state, const struct choices *choices);

/* Updates every version's estimated gain, and `best`, from the measurements so far. */
void search_state_review(struct search_state *search_state);

/* Returns the share of the whole program that a version is estimated to save, less penalties for
 * its bytes and flags. `caution` is how many standard deviations to take off its gain. The result
 * is minus infinity for a version that failed or has not been measured. */
double search_state_utility(const struct search_state *search_state, size_t version,
                            double caution);
/* Returns the best version apart from `other`, which may be SIZE_MAX to exclude none. */
size_t search_state_best_but(const struct search_state *search_state, size_t other);
/* Returns the value of measuring a version again with noise of this variance: the expected rise in
 * the utility of the version that is finally chosen. */
double search_state_value_of_measuring(const struct search_state *search_state, size_t version,
                                       double variance);

#endif
