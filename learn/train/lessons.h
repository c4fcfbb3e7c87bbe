#ifndef MLCC_LEARN_TRAIN_LESSONS_H
#define MLCC_LEARN_TRAIN_LESSONS_H

#include "learn/feedback/dataset.h"
#include "predict/lessons.h"

/* The decisions that won tunes, and the shares of the functions that runs found hot. */
struct lessons lessons_gather(const struct dataset *dataset);

#endif
