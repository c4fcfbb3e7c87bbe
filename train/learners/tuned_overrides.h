#ifndef MLCC_TRAIN_LEARNERS_TUNED_OVERRIDES_H
#define MLCC_TRAIN_LEARNERS_TUNED_OVERRIDES_H

#include "predict/model/tuned_overrides.h"
#include "train/dataset.h"

/* The decisions that won tunes, and the shares of the functions that runs found hot. */
struct tuned_overrides tuned_overrides_gather(const struct dataset *dataset);

#endif
