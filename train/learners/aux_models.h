/* What every learner's predictor needs beside its estimator: how hot a function is, how much a
 * decision grows it, and what inlining does to its file. */
#ifndef MLCC_TRAIN_LEARNERS_AUX_MODELS_H
#define MLCC_TRAIN_LEARNERS_AUX_MODELS_H

#include "train/learners/training_set.h"

/* Where the time goes depends little on the compiler, so the programs that only the `other` cohort
 * has are used too. */
bool aux_models_fit(const struct training_set *training_set, const struct speed_data *other,
                    struct predictor *predictor);

#endif
