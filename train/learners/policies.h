#ifndef MLCC_TRAIN_LEARNERS_POLICIES_H
#define MLCC_TRAIN_LEARNERS_POLICIES_H

#include "predict/model/policy_table.h"
#include "train/dataset.h"

/* For each compiler, objective and policy, the latest networks that won before their judges. */
struct policy_table policies_gather(const struct dataset *dataset);

#endif
