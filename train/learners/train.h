/* Trains models. The same data, learner and seed always give the same bytes. */
#ifndef MLCC_TRAIN_LEARNERS_TRAIN_H
#define MLCC_TRAIN_LEARNERS_TRAIN_H

#include "predict/model/model.h"
#include "train/learners/learners.h"

struct training_options {
    const struct learner *learner; /* NULL for each compiler's default */
    uint64_t seed;
};

/* The measurements for speed with one compiler, and those with the other. */
struct training_data {
    struct speed_data own, other;
};

struct training_data training_data_gather(const struct dataset *dataset, enum family family,
                                          const char *cpu);

struct training_data training_data_without(const struct training_data *training_data,
                                           const struct strings *groups);

/* The steps of training for speed, for a caller that tries several learners or only one sight. The
 * first leaves the model without a compiler if no function with a loop has had enough trials. */
void speed_begin(const struct speed_data *speed_data, struct speed_model *model);
bool speed_prepare(const struct training_data *training_data, enum feature_set feature_set,
                   uint64_t seed, struct speed_model *model);
bool speed_fit(const struct speed_data *speed_data, enum feature_set feature_set,
               const struct training_options *options, struct speed_model *model);

/* All three, for each sight. */
bool speed_train(const struct training_data *training_data, const struct training_options *options,
                 struct speed_model *model);

/* Every part of a model. Fails if there is nothing to learn from. */
bool model_train(const struct dataset *dataset, const struct training_options *options,
                 struct model *model);

#endif
