/* Evaluates networks by building and running programs that they did not evolve on. */
#ifndef MLCC_TRAIN_EVOLVE_HOLDOUT_H
#define MLCC_TRAIN_EVOLVE_HOLDOUT_H

#include "train/evolve/evolution.h"

/* Measures `policy_set`, the best of the `baseline` method and the evolution's incumbent on the
 * holdout programs. Fills in the outcome, default use and note of `result`. Fails, with the last
 * error set, if a program cannot be measured; networks that lose or break a program only affect the
 * outcome. */
bool holdout_evaluate(const struct evolution *evolution, const struct policy_set *policy_set,
                      const struct choices *baseline, struct policy_record *result);

#endif
