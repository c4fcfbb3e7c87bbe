/* Two views of the same trials. The distribution over good solutions is the paper's. A regression
 * puts a figure on what each choice gains and what it costs in bytes.
 *
 * There are more choices than trials, most do nothing, and a few do a great deal. So the regression
 * is a ridge whose prior is refitted: wider for a choice that shows a large effect in this
 * function, and for one that does in many functions. */
#include "train/learners/effects.h"

#include "base/arena.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The paper's good solutions reach 98% of the best speed-up. Among a few dozen noisy trials that
 * can be a single lucky one, so the best quarter counts as well. None is slower than plain. */
static const double near_best = 0.02;
static const double best_fraction = 0.25;
/* The strength, in trials, of the prior belief that a choice does not affect whether a trial is
 * good. */
static const double prior_trials = 4;

/* Standard deviations, in logs. A residue is what no sum of effects can explain, such as code
 * placement and choices that act together; part of it grows with the spread of the trials. */
static const double first_prior = 0.015, least_prior = 0.008, most_pooled = 0.12;
static const double least_residue = 0.02, residue_of_spread = 0.4;
static const double growth_prior = 0.03, growth_residue = 0.1;

enum { POOLINGS = 4, REFITS = 5, SWEEPS = 12 };

typedef double by_choice[KNOB_COUNT][KNOB_MOST_OPTIONS];

/* One choice, and the trials that made it. */
struct column {
    size_t knob, choice;
    size_t *trials;
    size_t count;
};

struct design {
    const struct trials *trials;
    struct column *columns; /* only those that some trial made */
    size_t count;
};

static struct design design_of(const struct trials *trials, enum family family)
{
    struct design design = {.trials = trials};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < knob_learnt_options(knob, family); choice++) {
            struct column column = {.knob = knob, .choice = choice};
            for (size_t i = 0; i < trials->count; i++)
                if (trials->items[i].choices.of[knob] == choice + 1)
                    *ARENA_PUSH(column.trials, column.count) = i;
            if (column.count > 0)
                *ARENA_PUSH(design.columns, design.count) = column;
        }
    }
    return design;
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
static void fit_distribution(const struct design *design)
{
    const struct observation *const observations = design->trials->items;
    const double count = (double)design->trials->count;
    const double threshold = fmax(good_threshold(observations, design->trials->count), DBL_MIN);
    double all_good = 0;
    for (size_t i = 0; i < design->trials->count; i++)
        all_good += observations[i].gain >= threshold;
    const double prior = prior_trials * all_good / count;
    for (const struct column *it = design->columns;
         prior > 0 && it < design->columns + design->count; it++) {
        double good = 0;
        for (size_t i = 0; i < it->count; i++)
            good += observations[it->trials[i]].gain >= threshold;
        const double without =
            (all_good - good + prior) / (count - (double)it->count + prior_trials);
        const double with = (good + prior) / ((double)it->count + prior_trials);
        (*design->trials->effects)[it->knob][it->choice].good =
            (float)(with / (with + without) - 0.5);
    }
}

/* One step of coordinate descent: returns the choice's new effect, and updates the residuals. */
static double refit_choice(const struct column *column, double effect, double prior_variance,
                           const double *weights, double *residuals)
{
    double precision = 1 / prior_variance;
    double pull = -effect * precision;
    for (const size_t *it = column->trials; it < column->trials + column->count; it++) {
        precision += weights[*it];
        pull += weights[*it] * residuals[*it];
    }
    const double step = pull / precision;
    for (const size_t *it = column->trials; it < column->trials + column->count; it++)
        residuals[*it] -= step;
    return effect + step;
}

/* `residuals` starts as the values to explain, and `fitted` as zeros. */
static void regress(const struct design *design, double *residuals, const double *weights,
                    by_choice pooled_variances, by_choice fitted)
{
    by_choice variances;
    for (int sweep = 0; sweep < REFITS * SWEEPS; sweep++) {
        for (const struct column *it = design->columns; it < design->columns + design->count;
             it++) {
            double *const effect = &fitted[it->knob][it->choice];
            double *const variance = &variances[it->knob][it->choice];
            if (sweep % SWEEPS == 0)
                *variance = pooled_variances[it->knob][it->choice] + *effect * *effect / 2;
            *effect = refit_choice(it, *effect, *variance, weights, residuals);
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

static void fit_function(const struct design *design, bool growth, by_choice pooled_variances)
{
    const struct trials *const trials = design->trials;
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
    regress(design, values, weights, pooled_variances, fitted);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < KNOB_MOST_OPTIONS; choice++) {
            struct effect *const effect = &(*trials->effects)[knob][choice];
            *(growth ? &effect->growth : &effect->gain) = (float)fitted[knob][choice];
        }
    }
    arena_release(mark);
}

static void fill(by_choice variances, double deviation)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t choice = 0; choice < KNOB_MOST_OPTIONS; choice++)
            variances[knob][choice] = deviation * deviation;
}

static void pool(const struct trials *functions, size_t count, by_choice variances)
{
    fill(variances, least_prior);
    for (size_t i = 0; i < count; i++) {
        for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
            for (size_t choice = 0; choice < KNOB_MOST_OPTIONS; choice++) {
                const double size =
                    fmin(fabs((double)(*functions[i].effects)[knob][choice].gain), most_pooled);
                variances[knob][choice] += size * size / (double)count;
            }
        }
    }
}

void effects_fit(const struct trials *functions, size_t count, enum family family)
{
    const uint64_t mark = arena_mark();
    struct design *const designs = arena_alloc(count, sizeof *designs);
    by_choice variances;
    fill(variances, growth_prior);
    for (size_t i = 0; i < count; i++) {
        designs[i] = design_of(&functions[i], family);
        fit_distribution(&designs[i]);
        fit_function(&designs[i], true, variances);
    }
    fill(variances, first_prior);
    for (int pooling = 0; pooling < POOLINGS; pooling++) {
        for (size_t i = 0; i < count; i++)
            fit_function(&designs[i], false, variances);
        pool(functions, count, variances);
    }
    arena_release(mark);
}
