/* Which features matter, after Coons et al., Feature Selection and Policy Optimization for
 * Distributed Instruction Placement Using Reinforcement Learning (2008), section 3.1. */
#ifndef MLCC_TRAIN_LEARNERS_LASSO_H
#define MLCC_TRAIN_LEARNERS_LASSO_H

#include "train/learners/training_set.h"

struct ranked_feature {
    enum feature feature;
    /* The strongest penalty it survives, as a share of the one that none does. */
    double penalty;
    double correlation; /* with the time that the candidates save on average */
    /* The feature itself if it is kept. If it is redundant, the higher-ranked feature that it
     * correlates with. */
    enum feature representative;
};

struct ranking {
    struct ranked_feature *items; /* the most important first; unused features are left out */
    size_t count;
};

/* Ranks the features by the penalty at which each enters the model. The result is in the arena. */
struct ranking lasso_rank(const struct training_set *training_set);
/* The learner's `fit` function: a linear model on the best few of the features that are kept. */
bool lasso_fit(const struct training_set *training_set, struct estimator *estimator);

#endif
