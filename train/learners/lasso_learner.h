/* The learner `lasso`: what each candidate saves, as a linear function of a few features. */
#ifndef MLCC_TRAIN_LEARNERS_LASSO_LEARNER_H
#define MLCC_TRAIN_LEARNERS_LASSO_LEARNER_H

#include "train/learners/lasso.h"
#include "train/learners/training_set.h"

/* Ranks the training set's features. Each is an `enum feature`. The result is in the arena. */
struct ranking lasso_learner_rank(const struct training_set *training_set);
/* The learner's `fit` function. */
bool lasso_learner_fit(const struct training_set *training_set, struct estimator *estimator);

#endif
