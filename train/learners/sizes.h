/* Trains and evaluates the size model, which stores each swept function's features and what each
 * candidate did to its size. */
#ifndef MLCC_TRAIN_LEARNERS_SIZES_H
#define MLCC_TRAIN_LEARNERS_SIZES_H

#include "predict/model/model.h"
#include "train/dataset.h"

/* Returns the model, in the arena, for the dataset's sweeps for one target. It is
 * empty if there are none. */
struct size_model sizes_train(const struct dataset *dataset, enum size_target target);

/* Returns the share of a sweep's bytes that the model's predictions would save. The effects of
 * candidates that are chosen together are taken to add up. */
double sizes_saved(const struct size_model *model, const struct sweep_record *sweep);

#endif
