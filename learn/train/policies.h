#ifndef MLCC_LEARN_TRAIN_POLICIES_H
#define MLCC_LEARN_TRAIN_POLICIES_H

#include "learn/feedback/dataset.h"
#include "predict/repertoire.h"

/* For each compiler, objective and policy, the latest networks that won before their judges. */
struct repertoire policies_gather(const struct dataset *dataset);

#endif
