/* Which features matter, after Coons et al., Feature Selection and Policy Optimization for
 * Distributed Instruction Placement Using Reinforcement Learning (2008), section 3.1. */
#ifndef MLCC_TRAIN_LEARNERS_LASSO_H
#define MLCC_TRAIN_LEARNERS_LASSO_H

#include "train/learners/training_set.h"

struct ranked_feature {
    enum feature feature;
    double penalty;     /* the strongest that it survives, as a share of the one that none does */
    double correlation; /* with the time that the menu saves on average */
    /* Itself if it is kept, else the higher one that says nearly the same. */
    enum feature representative;
};

struct ranking {
    struct ranked_feature
        *items; /* the most important first; those that never count are left out */
    size_t count;
};

struct ranking lasso_rank(const struct training_set *training_set);
/* A linear model on the best few of the features that are kept. */
bool lasso_fit(const struct training_set *training_set, struct estimator *estimator);

#endif
