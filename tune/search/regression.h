/* Bayesian linear regression on features that are 0 or 1, with an independent normal prior for each
 * weight. Results are in the arena, and each array of weights has `size` entries. */
#ifndef MLCC_TUNE_SEARCH_REGRESSION_H
#define MLCC_TUNE_SEARCH_REGRESSION_H

#include "base/hash.h"

struct regression_row {
    const size_t *features; /* the indices of those that are 1 */
    size_t count;
    double value, variance; /* the observation, and the variance of its noise */
};

struct regression {
    size_t size;
    double *factor; /* the lower Cholesky factor of the weights' precision, by rows */
};

/* Computes the posterior precision of `size` weights from `count` rows. It does not depend on the
 * rows' values, which only regression_means() reads. */
struct regression regression_fit(size_t size, const double *prior_variances,
                                 const struct regression_row *rows, size_t count);
/* Returns the weights' posterior means. `rows` must have the features and variances that `fit` was
 * made from. */
double *regression_means(const struct regression *fit, const double *prior_means,
                         const struct regression_row *rows, size_t count);
/* Returns the posterior variance of the sum of the `count` weights whose indices are in
 * `features`. */
double regression_variance(const struct regression *fit, const size_t *features, size_t count);
/* Returns a random draw of the weights' deviations from their posterior means. */
double *regression_draw(const struct regression *fit, struct hash *rng);

#endif
