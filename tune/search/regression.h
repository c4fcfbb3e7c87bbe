/* Bayesian linear regression on features that are 0 or 1, with an independent normal prior for each
 * weight. */
#ifndef MLCC_TUNE_SEARCH_REGRESSION_H
#define MLCC_TUNE_SEARCH_REGRESSION_H

#include "base/hash.h"

struct regression_row {
    const size_t *features; /* those that are 1 */
    size_t count;
    double value, variance;
};

struct regression {
    size_t size;
    double *factor; /* the lower Cholesky factor of the weights' precision, by rows */
};

/* The rows' values play no part yet. */
struct regression regression_fit(size_t size, const double *prior_variances,
                                 const struct regression_row *rows, size_t count);
/* The weights' posterior means, for the same rows and variances. */
double *regression_means(const struct regression *fit, const double *prior_means,
                         const struct regression_row *rows, size_t count);
/* The posterior variance of the sum of some weights. */
double regression_variance(const struct regression *fit, const size_t *features, size_t count);
/* A draw of the weights' deviations from their means. */
double *regression_draw(const struct regression *fit, struct hash *rng);

#endif
