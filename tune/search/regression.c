#include "tune/search/regression.h"

#include "base/arena.h"
#include "base/rng.h"

struct regression regression_fit(size_t size, const double *prior_variances,
                                 const struct regression_row *rows, size_t count)
{
    double *const matrix = arena_alloc(size * size, sizeof *matrix);
    for (size_t i = 0; i < size; i++)
        matrix[i * size + i] = 1 / prior_variances[i];
    for (const struct regression_row *row = rows; row < rows + count; row++)
        for (size_t i = 0; i < row->count; i++)
            for (size_t j = 0; j < row->count; j++)
                matrix[row->features[i] * size + row->features[j]] += 1 / row->variance;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = matrix[i * size + j];
            for (size_t k = 0; k < j; k++)
                rest -= matrix[i * size + k] * matrix[j * size + k];
            matrix[i * size + j] = i == j ? sqrt(rest) : rest / matrix[j * size + j];
        }
    }
    return (struct regression){size, matrix};
}

/* Solves with the factor, in place. The vector is zero before `first`. */
static void solve_forward(const struct regression *fit, double *vector, size_t first)
{
    for (size_t i = first; i < fit->size; i++) {
        for (size_t k = first; k < i; k++)
            vector[i] -= fit->factor[i * fit->size + k] * vector[k];
        vector[i] /= fit->factor[i * fit->size + i];
    }
}

/* The same with its transpose. */
static void solve_backward(const struct regression *fit, double *vector)
{
    for (size_t i = fit->size; i-- > 0;) {
        vector[i] /= fit->factor[i * fit->size + i];
        for (size_t k = 0; k < i; k++)
            vector[k] -= fit->factor[i * fit->size + k] * vector[i];
    }
}

double *regression_means(const struct regression *fit, const double *prior_means,
                         const struct regression_row *rows, size_t count)
{
    double *const means = arena_alloc(fit->size, sizeof *means);
    for (const struct regression_row *row = rows; row < rows + count; row++) {
        double surprise = row->value;
        for (size_t i = 0; i < row->count; i++)
            surprise -= prior_means[row->features[i]];
        for (size_t i = 0; i < row->count; i++)
            means[row->features[i]] += surprise / row->variance;
    }
    solve_forward(fit, means, 0);
    solve_backward(fit, means);
    for (size_t i = 0; i < fit->size; i++)
        means[i] += prior_means[i];
    return means;
}

double regression_variance(const struct regression *fit, const size_t *features, size_t count)
{
    const uint64_t mark = arena_mark();
    double *const vector = arena_alloc(fit->size, sizeof *vector);
    size_t first = fit->size;
    for (size_t i = 0; i < count; i++) {
        vector[features[i]] = 1;
        first = features[i] < first ? features[i] : first;
    }
    solve_forward(fit, vector, first);
    double variance = 0;
    for (size_t i = first; i < fit->size; i++)
        variance += vector[i] * vector[i];
    arena_release(mark);
    return variance;
}

double *regression_draw(const struct regression *fit, struct hash *rng)
{
    double *const draw = arena_alloc(fit->size, sizeof *draw);
    for (size_t i = 0; i < fit->size; i++)
        draw[i] = rng_normal(rng);
    solve_backward(fit, draw);
    return draw;
}
