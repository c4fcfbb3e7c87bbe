/* Fits the scaler that standardises features. */
#ifndef MLCC_TRAIN_LEARNERS_SCALING_H
#define MLCC_TRAIN_LEARNERS_SCALING_H

#include "predict/model/scaler.h"

#include <stddef.h>

/* Returns a scaler under which each feature of these `count` functions has a mean of 0 and the same
 * standard deviation. */
struct scaler scaler_fit(const struct features *const *functions, size_t count);

#endif
