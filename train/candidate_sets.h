/* The candidate sets: fixed lists of choices that are measured on every hot function, and that most
 * learners choose among. Each candidate is a string of options. The lists are in the arena. */
#ifndef MLCC_TRAIN_CANDIDATE_SETS_H
#define MLCC_TRAIN_CANDIDATE_SETS_H

#include "base/compiler/family.h"
#include "base/text.h"
#include "predict/model/speed_model.h"

/* Returns the candidates for a single function. Over GCC's -O2, the first is what -O3 adds. */
struct strings candidate_set_for_functions(enum family family, enum base_level base);

#endif
