/* The learners: each estimates, in its own way, what a decision saves a function. */
#ifndef MLCC_TRAIN_LEARNERS_LEARNERS_H
#define MLCC_TRAIN_LEARNERS_LEARNERS_H

#include "train/learners/training_set.h"

struct learner {
    const char *name;
    const char *summary;
    /* NULL for the one that decides by the model's timed functions alone. */
    bool (*fit)(const struct training_set *training_set, struct estimator *estimator);
};

enum { MOST_LEARNERS = 16 };

extern const struct learner learners[];
extern const size_t learner_count; /* at most MOST_LEARNERS */

/* The one that wins in `mlcc-retrain evaluate` on the bundled data. */
const struct learner *learner_default(enum family family);

/* NULL, with the names in the last error, if there is none of this name. */
const struct learner *learner_find(const char *name);

#endif
