/* Cross-validation by whole program. Each program is evaluated with models that were trained
 * without it, and without the programs that share code with it (its group). */
#ifndef MLCC_TRAIN_LEARNERS_EVALUATE_H
#define MLCC_TRAIN_LEARNERS_EVALUATE_H

#include "train/learners/train.h"

/* What the learners are compared with: -O2, -O3's options for functions, the one candidate that is
 * best on average given to every function, and the best candidate for each function in hindsight.
 */
enum reference { REFERENCE_O2, REFERENCE_O3, REFERENCE_SINGLE, REFERENCE_ORACLE, REFERENCE_COUNT };

extern const char *const reference_names[REFERENCE_COUNT];

/* The estimated effect of each reference and each learner on one program. */
struct program_result {
    const struct measured_program *program;
    size_t fold;
    struct impact references[REFERENCE_COUNT];
    struct impact learners[FEATURE_SET_COUNT][MOST_LEARNERS];
};

struct evaluation {
    /* Set by the caller. */
    uint64_t folds, seed;
    const struct learner *only;              /* the one learner to evaluate, or NULL for all */
    void (*show)(size_t fold, size_t folds); /* called as each fold starts; may be NULL */

    struct program_result *results; /* one for each of the speed data's programs */
    size_t count;
};

/* Returns the names of the groups that fold number `fold`, from 0, holds out. Each group is in
 * exactly one of the `folds` folds. */
struct strings speed_data_fold(const struct speed_data *speed_data, size_t fold, size_t folds);

/* Fills in `results` and `count`, in the arena, and lowers `folds` to the number of groups if that
 * is less. Fails, with the last error set, if there are fewer than two groups. */
bool evaluate(const struct training_data *training_data, struct evaluation *evaluation);

/* A program's speed-up, from the share of its time that is saved. */
double impact_speedup(struct impact impact);

#endif
