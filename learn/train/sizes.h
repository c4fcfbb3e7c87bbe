#ifndef MLCC_LEARN_TRAIN_SIZES_H
#define MLCC_LEARN_TRAIN_SIZES_H

#include "learn/train/dataset.h"
#include "predict/model.h"

/* From the sweeps of one family of compilers. Empty if there are none. */
struct size_model sizes_train(const struct dataset *dataset, enum family family);

#endif
