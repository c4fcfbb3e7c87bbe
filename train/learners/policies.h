/* Takes the evolved networks for a model from the policy records of a dataset. */
#ifndef MLCC_TRAIN_LEARNERS_POLICIES_H
#define MLCC_TRAIN_LEARNERS_POLICIES_H

#include "predict/model/policy_table.h"
#include "train/dataset.h"

/* Returns, for each compiler, objective and policy, the latest networks that won on their holdout
 * programs. */
struct policy_table policies_gather(const struct dataset *dataset);

#endif
