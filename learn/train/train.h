/* Builds the nearest-neighbour model for speed. The same subjects always give the same bytes. */
#ifndef MLCC_LEARN_TRAIN_TRAIN_H
#define MLCC_LEARN_TRAIN_TRAIN_H

#include "learn/train/subjects.h"

/* Fails if no function has had enough trials. */
bool model_train(const struct subjects *subjects, struct model *model);

/* The share of one program's time that a model trained on the other programs of `training` would
 * save, going by that program's trials in `judged`. An estimate: nothing is built. */
double held_out_gain(const struct dataset *training, const struct subjects *judged,
                     const char *program);

#endif
