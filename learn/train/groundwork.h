/* What every learner's predictor needs beside its estimator: how hot a function is, how much a
 * decision grows it, and what inlining does to its file. */
#ifndef MLCC_LEARN_TRAIN_GROUNDWORK_H
#define MLCC_LEARN_TRAIN_GROUNDWORK_H

#include "learn/train/course.h"

/* Where the time goes depends little on the compiler, so the programs that only the `other` cohort
 * has are used too. */
bool groundwork_lay(const struct course *course, const struct cohort *other,
                    struct predictor *predictor);

#endif
