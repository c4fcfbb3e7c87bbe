/* Estimates the effect of each single option on a function, from trials that set many at once. */
#ifndef MLCC_TRAIN_LEARNERS_EFFECTS_H
#define MLCC_TRAIN_LEARNERS_EFFECTS_H

#include "predict/model/knn.h"

/* One trial's result for one function. */
struct observation {
    struct choices choices;
    double gain;     /* the log of the speed-up over the plain build */
    double variance; /* of the gain, from the number of samples */
    double growth;   /* the log of the size against the plain build's */
};

/* All observations of one function. */
struct trials {
    struct observation *items;
    size_t count;
    effect_table *effects; /* allocated by the caller, and filled in by effects_fit() */
};

/* Fills in the `effects` of each of the `count` functions. They are fitted together, because each
 * also learns from the others which options tend to matter. */
void effects_fit(const struct trials *functions, size_t count, enum family family);

#endif
