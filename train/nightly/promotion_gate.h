/* Whether new measurements make a part of the model better. The model in force has trained on most
 * programs, so it and its rival are both made again without each of a few groups of programs, and
 * judged on those. */
#ifndef MLCC_TRAIN_NIGHTLY_PROMOTION_GATE_H
#define MLCC_TRAIN_NIGHTLY_PROMOTION_GATE_H

#include "train/learners/train.h"

struct training_setup {
    struct training_data training_data;
    struct training_options options;
};

/* How much more of its time the rival saves a program on average, less the price of any more bytes.
 */
struct advantage {
    double overall; /* on the rival's programs */
    double known;   /* on those of them that the holder has too: new ones must not outvote them */
};

bool promotion_gate_for_speed(const struct training_setup *incumbent,
                              const struct training_setup *challenger, struct advantage *advantage);

/* How much more of their bytes. Both are one compiler's sweeps. */
double promotion_gate_for_size(const struct dataset *incumbent, const struct dataset *challenger,
                               enum family family);

#endif
