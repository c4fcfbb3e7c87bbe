#ifndef MLCC_LEARN_TRAIN_SCALING_H
#define MLCC_LEARN_TRAIN_SCALING_H

#include "predict/space.h"

#include <stddef.h>

/* The space in which these functions' features have one mean and one spread. */
struct space space_fit(const struct features *const *functions, size_t count);

#endif
