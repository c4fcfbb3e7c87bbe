/* Cross-validation by whole program: each is judged by models that saw none of its group. */
#ifndef MLCC_TRAIN_LEARNERS_EVALUATE_H
#define MLCC_TRAIN_LEARNERS_EVALUATE_H

#include "train/learners/train.h"

enum reference { REFERENCE_O2, REFERENCE_O3, REFERENCE_SINGLE, REFERENCE_ORACLE, REFERENCE_COUNT };

extern const char *const reference_names[REFERENCE_COUNT];

struct program_result {
    const struct measured_program *program;
    size_t fold;
    struct impact references[REFERENCE_COUNT];
    struct impact learners[FEATURE_SET_COUNT][MOST_LEARNERS];
};

struct evaluation {
    uint64_t folds, seed;
    const struct learner *only;              /* or NULL for all */
    void (*show)(size_t fold, size_t folds); /* as each starts; may be NULL */

    struct program_result *results; /* as the cohort's members */
    size_t count;
};

/* The groups that one of `folds` parts leaves out. Each group is in exactly one. */
struct strings speed_data_fold(const struct speed_data *speed_data, size_t fold, size_t folds);

/* Fills in the programs. Fails with fewer than two groups. */
bool evaluate(const struct training_data *training_data, struct evaluation *evaluation);

/* A program's speed-up, from the share of its time that is saved. */
double impact_speedup(struct impact impact);

#endif
