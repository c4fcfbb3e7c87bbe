/* Trains models. The same data, learner and seed always give the same bytes. */
#ifndef MLCC_TRAIN_LEARNERS_TRAIN_H
#define MLCC_TRAIN_LEARNERS_TRAIN_H

#include "predict/model/model.h"
#include "train/learners/learners.h"

struct recipe {
    const struct learner *learner; /* NULL for each compiler's default */
    uint64_t seed;
};

/* The measurements for speed with one compiler, and those with the other. */
struct school {
    struct cohort own, other;
};

struct school school_without(const struct school *school, const struct strings *groups);

/* The steps of training for speed, for a caller that tries several learners or only one sight. The
 * first leaves the model without a compiler if no function with a loop has had enough trials. */
void speed_begin(const struct cohort *cohort, struct speed_model *model);
bool speed_prepare(const struct school *school, enum sight sight, uint64_t seed,
                   struct speed_model *model);
bool speed_teach(const struct cohort *cohort, enum sight sight, const struct recipe *recipe,
                 struct speed_model *model);

/* All three, for each sight. */
bool speed_train(const struct school *school, const struct recipe *recipe,
                 struct speed_model *model);

/* Every part of a model. Fails if there is nothing to learn from. */
bool model_train(const struct dataset *dataset, const struct recipe *recipe, struct model *model);

#endif
