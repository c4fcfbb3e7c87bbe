/* The functions of the measured programs, each with what its trials showed. */
#ifndef MLCC_LEARN_TRAIN_SUBJECTS_H
#define MLCC_LEARN_TRAIN_SUBJECTS_H

#include "learn/train/dataset.h"
#include "predict/model.h"

struct subject {
    const struct record *profile;
    const struct function_record *function;
    double share;                                /* of its program's time */
    struct effect (*effects)[KNOB_MOST_CHOICES]; /* by knob; NULL with too few trials */
};

struct subjects {
    struct subject *items; /* by program */
    size_t count;
};

/* Unlike measurements are not pooled. Each program contributes one plain GCC build: the one
 * measured on this kind of processor if there is one, else the one with most trials. */
struct subjects subjects_gather(const struct dataset *dataset);

#endif
