/* The choices that trials measure. A candidate set is a fixed list that every hot function is
 * measured under, and that most learners choose among. The rest are drawn at random, by a seed that
 * gives the same on every machine. */
#ifndef MLCC_TRAIN_CANDIDATE_SETS_H
#define MLCC_TRAIN_CANDIDATE_SETS_H

#include "base/hash.h"
#include "predict/model/speed_model.h"

/* Returns the candidates for a single function. Over GCC's -O2, the first is what -O3 adds. */
struct strings candidate_set_for_functions(enum family family, enum base_level base);

/* Draws each of a compiler's knobs independently. A wide draw has about a dozen choices, and finds
 * the rare ones that matter. A narrow one has about five, whose effects are easier to tell apart.
 */
struct choices choices_draw(struct hash seed, enum family family, bool wide);

#endif
