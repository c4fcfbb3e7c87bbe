/* A sum of effects overrates choices that do the same thing, such as peeling and unrolling. So the
 * response is a Gaussian process through the trials and the plain build, in which two decisions are
 * as far apart as the effects of the choices that they differ in. */
#include "train/learners/response.h"

#include "base/arena.h"

#include <math.h>

/* Standard deviations, in logs: the least that a function's trials are taken to spread, and what
 * the luck of code placement adds to each. */
static const double least_spread = 0.02, placement = 0.012;
/* Even a choice with no known effect sets two decisions this far apart. */
static const double least_distance = 0.04;

static const struct choices plain;

static const struct choices *choices_at(const struct response *response, size_t index)
{
    return index == 0 ? &plain : &response->trials.items[index - 1].choices;
}

static double effect_of(const struct response *response, bool growth, size_t knob, uint8_t value)
{
    if (value == 0)
        return 0;
    const struct effect *const effect = &(*response->trials.effects)[knob][value - 1];
    return growth ? effect->growth : effect->gain;
}

static double covariance(const struct response *response, bool growth, const struct choices *a,
                         const struct choices *b)
{
    const double variance = growth ? response->growth.variance : response->gain.variance;
    double distance = 0;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (a->of[knob] == b->of[knob])
            continue;
        const double gap = effect_of(response, growth, knob, a->of[knob]) -
                           effect_of(response, growth, knob, b->of[knob]);
        distance += least_distance + gap * gap / (2 * variance);
    }
    return variance * portable_exp(-distance);
}

/* Solves L x = values in place, where L is lower triangular. Returns the sum of x's squares. */
static double solve_forward(const double *factor, size_t size, size_t count, double *values)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            values[i] -= factor[i * size + j] * values[j];
        values[i] /= factor[i * size + i];
        squares += values[i] * values[i];
    }
    return squares;
}

static double value_at(const struct response *response, bool growth, size_t index)
{
    if (index == 0)
        return 0;
    return growth ? response->trials.items[index - 1].growth
                  : response->trials.items[index - 1].gain;
}

/* Leaves the Cholesky factor of the covariances in `factor`. */
static void fit_surface(struct response *response, bool growth, double *factor)
{
    const size_t size = response->trials.count + 1;
    struct surface *const surface = growth ? &response->growth : &response->gain;
    double signal = 0;
    for (size_t i = 1; i < size; i++) {
        surface->weights[i] = value_at(response, growth, i);
        signal += surface->weights[i] * surface->weights[i] -
                  (growth ? 0 : response->trials.items[i - 1].variance);
    }
    surface->variance = fmax(least_spread * least_spread, signal / (double)(size - 1));
    for (size_t i = 0; i < size; i++) {
        double *const row = factor + i * size;
        for (size_t j = 0; j < i; j++)
            row[j] = covariance(response, growth, choices_at(response, i), choices_at(response, j));
        const double sampling = i == 0 || growth ? 0 : response->trials.items[i - 1].variance;
        const double noise =
            sampling > 0 ? sampling + placement * placement : surface->variance / 100;
        row[i] = sqrt(surface->variance + noise - solve_forward(factor, size, i, row));
    }
    solve_forward(factor, size, size, surface->weights);
    for (size_t i = size; i-- > 0;) {
        for (size_t j = i + 1; j < size; j++)
            surface->weights[i] -= factor[j * size + i] * surface->weights[j];
        surface->weights[i] /= factor[i * size + i];
    }
}

void response_fit(struct response *response, const struct candidate_set *candidate_set)
{
    const size_t size = response->trials.count + 1;
    response->gain.weights = arena_alloc(size, sizeof(double));
    response->growth.weights = arena_alloc(size, sizeof(double));
    const uint64_t mark = arena_mark();
    double *const factor = arena_alloc(size * size, sizeof *factor);
    double *const covariances = arena_alloc(size, sizeof *covariances);
    fit_surface(response, true, factor);
    fit_surface(response, false, factor);
    for (size_t i = 0; i < candidate_set->spellings.count; i++) {
        response->impacts[i] = response_to(response, &candidate_set->decisions[i]);
        for (size_t j = 0; j < size; j++)
            covariances[j] =
                covariance(response, false, &candidate_set->decisions[i], choices_at(response, j));
        response->certainty[i] =
            solve_forward(factor, size, size, covariances) / response->gain.variance;
    }
    arena_release(mark);
}

struct impact response_to(const struct response *response, const struct choices *choices)
{
    double gain = 0;
    double growth = 0;
    for (size_t i = 0; !choices_is_empty(choices) && i <= response->trials.count; i++) {
        const struct choices *const tried = choices_at(response, i);
        gain += response->gain.weights[i] * covariance(response, false, choices, tried);
        growth += response->growth.weights[i] * covariance(response, true, choices, tried);
    }
    return (struct impact){1 - portable_exp(-gain), portable_exp(growth) - 1};
}
