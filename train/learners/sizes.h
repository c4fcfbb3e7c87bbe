/* Trains and evaluates the size model, which stores each swept function's features and what each
 * candidate did to its size. */
#ifndef MLCC_TRAIN_LEARNERS_SIZES_H
#define MLCC_TRAIN_LEARNERS_SIZES_H

#include "predict/model/model.h"
#include "train/dataset.h"

/* Returns the model, in the arena, for the dataset's sweeps and builds for one target. It is
 * empty if there are no sweeps. */
struct size_model sizes_train(const struct dataset *dataset, enum size_target target);

/* Returns the share of a sweep's bytes that the model's predictions would save. The effects of
 * candidates that are chosen together are taken to add up. */
double sizes_saved(const struct size_model *model, const struct sweep_record *sweep);

/* The share of the bytes in the dataset's builds for which two models predict different choices. */
double sizes_share_changed(const struct size_model *before, const struct size_model *after,
                           const struct dataset *dataset);

#endif
