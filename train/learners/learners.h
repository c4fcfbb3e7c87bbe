/* The table of learners. A learner fits an estimator of the time that each candidate saves a
 * function. To add one, write its `fit` function and give it a row in learners.c. Training,
 * `mlcc-retrain evaluate`, the help and the unit test all go by that table. */
#ifndef MLCC_TRAIN_LEARNERS_LEARNERS_H
#define MLCC_TRAIN_LEARNERS_LEARNERS_H

#include "train/learners/training_set.h"

struct learner {
    const char *name; /* for --learner; also stored in the model */
    const char *summary;
    /* Fills in the zeroed `estimator`, in the arena, or sets the last error and returns false. The
     * same training set must give the same result on every machine. NULL for the nearest-neighbour
     * learner, which needs only the timed functions that every model stores. */
    bool (*fit)(const struct training_set *training_set, struct estimator *estimator);
};

enum { MOST_LEARNERS = 16 };

extern const struct learner learners[];
extern const size_t learner_count; /* at most MOST_LEARNERS */

/* Returns the learner that wins in `mlcc-retrain evaluate` on the bundled data. */
const struct learner *learner_default(enum family family, enum base_level base);

/* Returns the learner of this name. If there is none, returns NULL and lists the names in the last
 * error. */
const struct learner *learner_find(const char *name);

#endif
