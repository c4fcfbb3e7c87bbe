#ifndef MLCC_TRAIN_LEARNERS_SCALING_H
#define MLCC_TRAIN_LEARNERS_SCALING_H

#include "predict/model/scaler.h"

#include <stddef.h>

/* The space in which these functions' features have one mean and one spread. */
struct scaler scaler_fit(const struct features *const *functions, size_t count);

#endif
