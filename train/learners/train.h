/* Trains models. The same data, learner and seed always give the same bytes. Results are in the
 * arena, and functions that fail set the last error. */
#ifndef MLCC_TRAIN_LEARNERS_TRAIN_H
#define MLCC_TRAIN_LEARNERS_TRAIN_H

#include "predict/model/model.h"
#include "train/learners/learners.h"

struct training_options {
    const struct learner *learner; /* NULL for each compiler's default */
    uint64_t seed;
};

/* The speed data that a model is trained on, and other data that only adds examples of hot
 * functions. Over -O2 that is the other compiler's. Over -O3 it is the same compiler's over -O2. */
struct training_data {
    struct speed_data own, other;
};

/* Gathers both from a dataset. `cpu` is as for speed_data_gather(). */
struct training_data training_data_gather(const struct dataset *dataset, enum family family,
                                          enum base_level base, const char *cpu);

/* Returns a copy without the programs of these groups. */
struct training_data training_data_without(const struct training_data *training_data,
                                           const struct strings *groups);

/* The three steps of training a speed model follow, for callers that try several learners or only
 * one feature set.
 *
 * Step 1 fills in the scaler, the candidate sets and the nearest-neighbour index. It leaves
 * `model->compiler` NULL if no function with a loop has had enough trials. */
void speed_begin(const struct speed_data *speed_data, struct speed_model *model);

/* Step 2 fits the auxiliary models for one feature set. They are the same for every learner. */
bool speed_prepare(const struct training_data *training_data, enum feature_set feature_set,
                   uint64_t seed, struct speed_model *model);

/* Step 3 fits the learner's estimator for one feature set, and chooses its size penalty. */
bool speed_fit(const struct speed_data *speed_data, enum feature_set feature_set,
               const struct training_options *options, struct speed_model *model);

/* Runs all three steps, for every feature set. */
bool speed_train(const struct training_data *training_data, const struct training_options *options,
                 struct speed_model *model);

/* Trains every part of a model, for both compilers. Fails if there is nothing to learn from. */
bool model_train(const struct dataset *dataset, const struct training_options *options,
                 struct model *model);

#endif
