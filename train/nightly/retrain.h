/* Retrains the model on local feedback, as the nightly job does. Each part of the current model is
 * replaced only by a better one. */
#ifndef MLCC_TRAIN_NIGHTLY_RETRAIN_H
#define MLCC_TRAIN_NIGHTLY_RETRAIN_H

#include "train/learners/train.h"
#include "train/registry/model_registry.h"

struct retraining {
    /* Set by the caller. */
    const struct dataset *base;    /* what the bundled model is trained on */
    const struct dataset *all;     /* `base` and the local feedback */
    const char *bundled;           /* the bundled model's path */
    const char *cpu;               /* this machine's kind of processor */
    const struct learner *learner; /* NULL keeps the current model's learner */
    const uint64_t *seed;          /* NULL keeps its seed */

    /* Set by retrain(). */
    bool promoted;
    const char *reason; /* why or why not, for the user */
};

/* Retrains if there is anything new, and records the outcome in `registry`, which must be locked.
 * Declining the new model is no failure. On failure, sets the last error, and the current model
 * stays. */
bool retrain(struct retraining *retraining, struct model_registry *registry);

#endif
