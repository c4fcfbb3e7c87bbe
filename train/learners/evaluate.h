/* Cross-validation by whole program: each is judged by models that saw none of its group. */
#ifndef MLCC_TRAIN_LEARNERS_EVALUATE_H
#define MLCC_TRAIN_LEARNERS_EVALUATE_H

#include "train/learners/train.h"

enum baseline { BASELINE_O2, BASELINE_O3, BASELINE_SINGLE, BASELINE_ORACLE, BASELINE_COUNT };

extern const char *const baseline_names[BASELINE_COUNT];

struct judged {
    const struct member *member;
    size_t fold;
    struct impact baselines[BASELINE_COUNT];
    struct impact learners[FEATURE_SET_COUNT][LEARNER_COUNT];
};

struct evaluation {
    uint64_t folds, seed;
    const struct learner *only;              /* or NULL for all */
    void (*show)(size_t fold, size_t folds); /* as each starts; may be NULL */

    struct judged *programs; /* as the cohort's members */
    size_t count;
};

/* The groups that one of `folds` parts leaves out. Each group is in exactly one. */
struct strings speed_data_fold(const struct speed_data *speed_data, size_t fold, size_t folds);

/* Fills in the programs. Fails with fewer than two groups. */
bool evaluate(const struct training_data *training_data, struct evaluation *evaluation);

/* A program's speed-up, from the share of its time that is saved. */
double impact_speedup(struct impact impact);

#endif
