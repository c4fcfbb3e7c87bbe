/* One night's retraining. Each part of the model in force is replaced only by a better one. */
#ifndef MLCC_TRAIN_NIGHTLY_RETRAIN_H
#define MLCC_TRAIN_NIGHTLY_RETRAIN_H

#include "train/learners/train.h"
#include "train/registry/model_registry.h"

struct retraining {
    const struct dataset *base;    /* what the bundled model is trained on */
    const struct dataset *all;     /* that and the local feedback */
    const char *bundled;           /* that model's path */
    const char *cpu;               /* this machine's kind */
    const struct learner *learner; /* NULL keeps that of the model in force */
    const uint64_t *seed;          /* likewise */

    bool promoted;
    const char *reason;
};

/* `history` must be locked. Fails only on trouble, and then the model in force stays. */
bool retrain(struct retraining *retraining, struct model_registry *registry);

#endif
