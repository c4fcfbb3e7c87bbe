/* Takes what is known about the user's own functions from a dataset, for the model to use in place
 * of its predictions. */
#ifndef MLCC_TRAIN_LEARNERS_TUNED_OVERRIDES_H
#define MLCC_TRAIN_LEARNERS_TUNED_OVERRIDES_H

#include "predict/model/tuned_overrides.h"
#include "train/dataset.h"

/* Returns, in the arena, the decisions that won tunes, and the share of the time of each function
 * that `mlcc run` found hot. */
struct tuned_overrides tuned_overrides_gather(const struct dataset *dataset);

#endif
