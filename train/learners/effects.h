/* What the trials of one function say about each choice. */
#ifndef MLCC_TRAIN_LEARNERS_EFFECTS_H
#define MLCC_TRAIN_LEARNERS_EFFECTS_H

#include "predict/model/knn.h"

struct observation {
    struct choices choices;
    double gain;     /* the log of the speed-up over the plain build */
    double variance; /* of the gain, from the number of samples */
    double growth;   /* the log of the size against the plain build's */
};

struct trials {
    struct observation *items;
    size_t count;
    effect_table *effects; /* where the results go */
};

/* Fits all functions together, since each also learns from the others which choices tend to matter.
 */
void effects_fit(const struct trials *functions, size_t count, enum family family);

#endif
