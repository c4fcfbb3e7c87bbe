/* Which features matter, after Coons et al., Feature Selection and Policy Optimization for
 * Distributed Instruction Placement Using Reinforcement Learning (2008), section 3.1. All memory
 * is in the arena. */
#ifndef MLCC_TRAIN_LEARNERS_LASSO_H
#define MLCC_TRAIN_LEARNERS_LASSO_H

#include <stddef.h>

/* Observations, each with some features and several responses to explain by them. */
struct lasso_data {
    size_t rows, feature_count, response_count;
    double *weights;   /* by row */
    double *features;  /* by row, then feature */
    double *responses; /* by row, then response; the weighted mean of each response must be 0 */
};

/* Returns data of this shape, filled with zeros. */
struct lasso_data lasso_data_make(size_t rows, size_t feature_count, size_t response_count);

struct ranked_feature {
    size_t feature;
    /* The strongest penalty it survives, as a share of the one that none does. */
    double penalty;
    double correlation; /* with the sum of the responses */
    /* The feature itself if it is kept. If it is redundant, the higher-ranked feature that it
     * correlates with. */
    size_t representative;
};

struct ranking {
    struct ranked_feature *items; /* the most important first; unused features are left out */
    size_t count;
};

/* Ranks the features by the penalty at which each enters the model. */
struct ranking lasso_rank(const struct lasso_data *data);

enum { LASSO_MOST_KEPT = 12 };

struct kept_feature {
    size_t feature;
    double mean;
    double *slopes; /* by response */
};

struct lasso_model {
    struct kept_feature kept[LASSO_MOST_KEPT];
    size_t count;
};

/* Keeps the best-ranked features that are not redundant, and fits a linear model on them. */
struct lasso_model lasso_select(const struct lasso_data *data);

#endif
