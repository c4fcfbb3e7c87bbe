/* Two views of the same trials. The distribution over good solutions is the paper's. A regression
 * puts a figure on what each choice gains and what it costs in bytes.
 *
 * There are more choices than trials, most do nothing, and a few do a great deal. So the regression
 * is a ridge whose prior is refitted: wider for a choice that shows a large effect in this
 * function, and for one that does in many functions. */
#include "learn/train/effects.h"

#include "base/arena.h"

#include <math.h>
#include <stdlib.h>

/* The paper's good solutions reach 98% of the best speed-up. Among a few dozen noisy trials that
 * can be a single lucky one, so the best quarter counts as well. None is slower than plain. */
static const double near_best = 0.02;
static const double best_fraction = 0.25;
/* Trials' worth of belief that a choice makes no difference to being good. */
static const double prior_trials = 4;

/* Standard deviations, in logs. A residue is what no sum of effects can explain, such as code
 * placement and choices that act together; part of it grows with the spread of the trials. */
static const double first_prior = 0.015, least_prior = 0.008, most_pooled = 0.12;
static const double least_residue = 0.02, residue_of_spread = 0.4;
static const double growth_prior = 0.03, growth_residue = 0.1;

enum { POOLINGS = 4, REFITS = 5, SWEEPS = 12 };

typedef double by_choice[KNOB_COUNT][KNOB_MOST_CHOICES];

static bool has(const struct observation *observation, size_t knob, size_t choice)
{
    return observation->decision.of[knob] == choice + 1;
}

static int descending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a < b) - (a > b);
}

static double good_threshold(const struct observation *observations, size_t count)
{
    double *const gains = arena_alloc(count, sizeof *gains);
    for (size_t i = 0; i < count; i++)
        gains[i] = observations[i].gain;
    qsort(gains, count, sizeof *gains, descending);
    const double quartile = gains[(size_t)(best_fraction * (double)(count - 1))];
    return quartile < gains[0] - near_best ? quartile : gains[0] - near_best;
}

/* Choices are drawn at different rates. Comparing the rate of good trials with and without a choice
 * gives the probability that uniform sampling would have found. */
static void fit_distribution(const struct observation *observations, size_t count,
                             struct effect effects[KNOB_COUNT][KNOB_MOST_CHOICES])
{
    const double threshold = good_threshold(observations, count);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < knobs[knob].departures; choice++) {
            double trials[2] = {0, 0};
            double good[2] = {0, 0};
            for (size_t i = 0; i < count; i++) {
                const bool with = has(&observations[i], knob, choice);
                trials[with]++;
                good[with] += observations[i].gain >= threshold && observations[i].gain > 0;
            }
            const double prior = prior_trials * (good[0] + good[1]) / (double)count;
            const double without = (good[0] + prior) / (trials[0] + prior_trials);
            const double with = (good[1] + prior) / (trials[1] + prior_trials);
            if (trials[1] > 0 && prior > 0)
                effects[knob][choice].good = (float)(with / (with + without) - 0.5);
        }
    }
}

/* One step of coordinate descent: returns the choice's new effect, and updates the residuals. */
static double refit_choice(const struct trials *trials, size_t knob, size_t choice, double effect,
                           double prior_variance, const double *weights, double *residuals)
{
    double precision = 1 / prior_variance;
    double pull = -effect * precision;
    for (size_t i = 0; i < trials->count; i++) {
        if (has(&trials->items[i], knob, choice)) {
            precision += weights[i];
            pull += weights[i] * residuals[i];
        }
    }
    const double step = pull / precision;
    for (size_t i = 0; i < trials->count; i++)
        if (has(&trials->items[i], knob, choice))
            residuals[i] -= step;
    return effect + step;
}

/* `residuals` starts as the values to explain, and `fitted` as zeros. */
static void regress(const struct trials *trials, double *residuals, const double *weights,
                    by_choice pooled_variances, by_choice fitted)
{
    by_choice variances;
    for (int sweep = 0; sweep < REFITS * SWEEPS; sweep++) {
        for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
            for (size_t choice = 0; choice < knobs[knob].departures; choice++) {
                double *const effect = &fitted[knob][choice];
                if (sweep % SWEEPS == 0)
                    variances[knob][choice] =
                        pooled_variances[knob][choice] + *effect * *effect / 2;
                *effect = refit_choice(trials, knob, choice, *effect, variances[knob][choice],
                                       weights, residuals);
            }
        }
    }
}

static double variance_of_gains(const struct trials *trials)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < trials->count; i++) {
        sum += trials->items[i].gain;
        squares += trials->items[i].gain * trials->items[i].gain;
    }
    return (squares - sum * sum / (double)trials->count) / (double)trials->count;
}

static void fit_function(const struct trials *trials, bool growth, by_choice pooled_variances)
{
    const uint64_t mark = arena_mark();
    double *const values = arena_alloc(trials->count, sizeof *values);
    double *const weights = arena_alloc(trials->count, sizeof *weights);
    const double residue = least_residue * least_residue +
                           residue_of_spread * residue_of_spread * variance_of_gains(trials);
    for (size_t i = 0; i < trials->count; i++) {
        const struct observation *const observation = &trials->items[i];
        values[i] = growth ? observation->growth : observation->gain;
        weights[i] =
            1 / (growth ? growth_residue * growth_residue : observation->variance + residue);
    }
    by_choice fitted = {{0}};
    regress(trials, values, weights, pooled_variances, fitted);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < KNOB_MOST_CHOICES; choice++) {
            struct effect *const effect = &trials->effects[knob][choice];
            *(growth ? &effect->growth : &effect->gain) = (float)fitted[knob][choice];
        }
    }
    arena_release(mark);
}

static void fill(by_choice variances, double deviation)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t choice = 0; choice < KNOB_MOST_CHOICES; choice++)
            variances[knob][choice] = deviation * deviation;
}

static void pool(const struct trials *functions, size_t count, by_choice variances)
{
    fill(variances, least_prior);
    for (size_t i = 0; i < count; i++) {
        for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
            for (size_t choice = 0; choice < KNOB_MOST_CHOICES; choice++) {
                const double size =
                    fmin(fabs((double)functions[i].effects[knob][choice].gain), most_pooled);
                variances[knob][choice] += size * size / (double)count;
            }
        }
    }
}

void effects_fit(const struct trials *functions, size_t count)
{
    by_choice variances;
    fill(variances, growth_prior);
    for (size_t i = 0; i < count; i++) {
        fit_distribution(functions[i].items, functions[i].count, functions[i].effects);
        fit_function(&functions[i], true, variances);
    }
    fill(variances, first_prior);
    for (int pooling = 0; pooling < POOLINGS; pooling++) {
        for (size_t i = 0; i < count; i++)
            fit_function(&functions[i], false, variances);
        pool(functions, count, variances);
    }
}
