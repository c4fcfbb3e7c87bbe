/* Builds and runs programs that networks did not evolve on, to see what they are worth. */
#ifndef MLCC_TRAIN_EVOLVE_HOLDOUT_H
#define MLCC_TRAIN_EVOLVE_HOLDOUT_H

#include "train/evolve/evolution.h"

/* Fills in the record's compiler, outcome, method and note. */
bool holdout_evaluate(const struct evolution *evolution, const struct policy_set *policy_set,
                      struct policy_record *result);

#endif
