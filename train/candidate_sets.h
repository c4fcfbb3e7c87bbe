/* The decisions that are measured on every hot function, and that most learners choose among. */
#ifndef MLCC_TRAIN_CANDIDATE_SETS_H
#define MLCC_TRAIN_CANDIDATE_SETS_H

#include "base/compiler/family.h"
#include "base/text.h"

/* For one function. With GCC, the first is what -O3 adds. */
struct strings candidate_set_for_functions(enum family family);
/* Inlining settings, for a whole file. With GCC, the first is what -O3 has. */
struct strings candidate_set_for_files(enum family family);

#endif
