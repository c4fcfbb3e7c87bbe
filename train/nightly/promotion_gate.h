/* Decides whether new measurements make a part of the model better. The incumbent is the current
 * model and the challenger is the one that would replace it. The incumbent was trained on most of
 * the programs, so the two cannot be compared directly. Both are trained again with each fold of
 * the programs held out, and are scored on those holdout programs. */
#ifndef MLCC_TRAIN_NIGHTLY_PROMOTION_GATE_H
#define MLCC_TRAIN_NIGHTLY_PROMOTION_GATE_H

#include "train/learners/train.h"

/* All that is needed to train one of the two models. */
struct training_setup {
    struct training_data training_data;
    struct training_options options;
};

/* How much more of a program's time the challenger saves on average, less the size penalty for any
 * extra bytes. Positive if the challenger is better. */
struct advantage {
    double overall; /* on all of the challenger's programs */
    /* On those that the incumbent has too, so that new ones cannot hide a loss there. */
    double known;
};

/* Fills in `advantage`. Fails, with the last error set, if training does. */
bool promotion_gate_for_speed(const struct training_setup *incumbent,
                              const struct training_setup *challenger, struct advantage *advantage);

/* Returns how much more of a program's bytes the challenger's size model saves on average. Each
 * dataset must hold only the sweeps of `target`. */
double promotion_gate_for_size(const struct dataset *incumbent, const struct dataset *challenger,
                               enum size_target target);

#endif
