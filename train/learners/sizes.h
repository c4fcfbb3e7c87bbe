#ifndef MLCC_TRAIN_LEARNERS_SIZES_H
#define MLCC_TRAIN_LEARNERS_SIZES_H

#include "predict/model/model.h"
#include "train/dataset.h"

/* From the sweeps of one family of compilers. Empty if there are none. */
struct size_model sizes_train(const struct dataset *dataset, enum family family);

/* The share of a sweep's bytes that the model's predictions would save, taking a set of candidates
 * to do the sum of what its members did. */
double sizes_saved(const struct size_model *model, const struct sweep_record *sweep);

#endif
