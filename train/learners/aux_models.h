/* The auxiliary models, which a predictor needs whichever learner estimates its gains: how hot a
 * function is, and how much a decision grows it. */
#ifndef MLCC_TRAIN_LEARNERS_AUX_MODELS_H
#define MLCC_TRAIN_LEARNERS_AUX_MODELS_H

#include "train/learners/training_set.h"

/* Fits those models into `predictor`. `other` is the data for the other compiler. Hotness depends
 * little on the compiler, so programs that only `other` has are used for it too. Fails, with the
 * last error set, if XGBoost does. */
bool aux_models_fit(const struct training_set *training_set, const struct speed_data *other,
                    struct predictor *predictor);

#endif
