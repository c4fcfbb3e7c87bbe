/* A group lasso. There is a regression for each candidate, and the penalty is on a feature's
 * weights in all of them together, so that all drop the feature at once. As the penalty is lowered,
 * the order in which features enter gives their rank. */
#include "train/learners/lasso.h"

#include "base/arena.h"

#include <math.h>

static const double penalty_decay = 0.9, least_penalty = 0.05;
static const double same_correlation = 0.9;
/* The final fit keeps this much of the penalty, against fitting noise. */
static const double final_penalty = 0.1;

enum { SWEEPS = 6, MOST_KEPT = 12 };

/* Rows are scaled by the root of their weight, and each column is centred and has length 1. */
struct regression {
    size_t rows, features, width;
    double *columns;   /* by feature, then row */
    double *residuals; /* by row, then candidate */
    double *weights;   /* by feature, then candidate */
    double centres[FEATURE_COUNT], lengths[FEATURE_COUNT];
    float means[MOST_CANDIDATES];
};

static void make_column(const struct training_set *training_set, size_t feature,
                        struct regression *regression)
{
    const struct example *const examples = training_set->examples;
    double *const column = regression->columns + feature * training_set->count;
    double sum = 0;
    double weight = 1e-9;
    for (size_t i = 0; i < training_set->count; i++) {
        sum += examples[i].weight * examples[i].feature_vector.at[feature];
        weight += examples[i].weight;
    }
    regression->centres[feature] = sum / weight;
    double squares = 0;
    for (size_t i = 0; i < training_set->count; i++) {
        column[i] =
            sqrt(examples[i].weight) * (examples[i].feature_vector.at[feature] - sum / weight);
        squares += column[i] * column[i];
    }
    regression->lengths[feature] = squares > 1e-6 ? sqrt(squares) : INFINITY;
    for (size_t i = 0; i < training_set->count; i++)
        column[i] /= regression->lengths[feature];
}

static struct regression regression_of(const struct training_set *training_set)
{
    struct regression regression = {.rows = training_set->count,
                                    .features = feature_set_end(training_set->feature_set),
                                    .width = training_set->width};
    regression.columns = arena_alloc(regression.features * training_set->count, sizeof(double));
    regression.residuals = arena_alloc(training_set->count * training_set->width, sizeof(double));
    regression.weights = arena_alloc(regression.features * training_set->width, sizeof(double));
    for (size_t feature = 0; feature < regression.features; feature++)
        make_column(training_set, feature, &regression);
    training_set_means(training_set, NULL, regression.means);
    for (size_t i = 0; i < training_set->count; i++)
        for (size_t j = 0; j < training_set->width; j++)
            regression.residuals[i * training_set->width + j] =
                sqrt(training_set->examples[i].weight) *
                (training_set->examples[i].saved[j] - regression.means[j]);
    return regression;
}

/* One step of block coordinate descent. Returns the penalty at which the feature drops out. */
static double refit(const struct regression *regression, size_t feature, double penalty)
{
    const size_t width = regression->width;
    const double *const column = regression->columns + feature * regression->rows;
    double *const weights = regression->weights + feature * width;
    double steps[MOST_CANDIDATES] = {0};
    for (size_t i = 0; i < regression->rows; i++)
        for (size_t j = 0; j < width; j++)
            steps[j] += column[i] * regression->residuals[i * width + j];
    double squares = 0;
    for (size_t j = 0; j < width; j++)
        squares += (weights[j] + steps[j]) * (weights[j] + steps[j]);
    const double strength = sqrt(squares);
    bool moved = false;
    for (size_t j = 0; j < width; j++) {
        steps[j] = (strength > penalty ? (weights[j] + steps[j]) * (1 - penalty / strength) : 0) -
                   weights[j];
        weights[j] += steps[j];
        moved |= steps[j] != 0;
    }
    for (size_t i = 0; moved && i < regression->rows; i++)
        for (size_t j = 0; j < width; j++)
            regression->residuals[i * width + j] -= column[i] * steps[j];
    return strength;
}

static double strongest_penalty(const struct regression *regression)
{
    double most = 0;
    for (size_t feature = 0; feature < regression->features; feature++)
        most = fmax(most, refit(regression, feature, INFINITY));
    return most;
}

static double correlation(const struct regression *regression, size_t feature, const double *other)
{
    double product = 0;
    double squares = 1e-18;
    for (size_t i = 0; i < regression->rows; i++) {
        product += regression->columns[feature * regression->rows + i] * other[i];
        squares += other[i] * other[i];
    }
    return product / sqrt(squares);
}

static void add_ranked(const struct regression *regression, struct ranked_feature entry,
                       struct ranking *ranking)
{
    entry.representative = entry.feature;
    for (size_t i = ranking->count; i-- > 0;) {
        const struct ranked_feature *const higher = &ranking->items[i];
        if (higher->representative == higher->feature &&
            fabs(correlation(regression, entry.feature,
                             regression->columns + higher->feature * regression->rows)) >
                same_correlation)
            entry.representative = higher->feature;
    }
    *ARENA_PUSH(ranking->items, ranking->count) = entry;
}

/* The strongest of the features that survive the penalty and are not ranked yet, or the count. */
static size_t next_to_enter(const double *strengths, const bool *ranked, size_t count,
                            double penalty)
{
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (!ranked[i] && strengths[i] >= penalty &&
            (best == count || strengths[i] > strengths[best]))
            best = i;
    return best;
}

struct ranking lasso_rank(const struct training_set *training_set)
{
    struct ranking ranking = {0};
    const struct regression regression = regression_of(training_set);
    double *const overall = arena_alloc(training_set->count, sizeof *overall);
    for (size_t i = 0; i < training_set->count * training_set->width; i++)
        overall[i / training_set->width] += regression.residuals[i];
    const double strongest = strongest_penalty(&regression);
    double strengths[FEATURE_COUNT] = {0};
    bool ranked[FEATURE_COUNT] = {0};
    double share = 1;
    while (strongest > 0 && (share *= penalty_decay) > least_penalty) {
        for (size_t step = 0; step < SWEEPS * regression.features; step++)
            strengths[step % regression.features] =
                refit(&regression, step % regression.features, share * strongest);
        /* A feature that a correlated one has just displaced sits right at the penalty, and is
         * ranked too. */
        for (size_t i; (i = next_to_enter(strengths, ranked, regression.features,
                                          0.999 * share * strongest)) < regression.features;) {
            ranked[i] = true;
            add_ranked(&regression,
                       (struct ranked_feature){.feature = (enum feature)i,
                                               .penalty = share,
                                               .correlation = correlation(&regression, i, overall)},
                       &ranking);
        }
    }
    return ranking;
}

bool lasso_fit(const struct training_set *training_set, struct estimator *estimator)
{
    const struct ranking ranking = lasso_rank(training_set);
    enum feature kept[MOST_KEPT];
    size_t count = 0;
    for (size_t i = 0; i < ranking.count && count < MOST_KEPT; i++)
        if (ranking.items[i].representative == ranking.items[i].feature)
            kept[count++] = ranking.items[i].feature;
    const struct regression regression = regression_of(training_set);
    const double penalty = final_penalty * strongest_penalty(&regression);
    for (size_t step = 0; step < count * SWEEPS * SWEEPS; step++)
        refit(&regression, kept[step % count], penalty);

    estimator->class_count = 1;
    estimator->table = arena_alloc(training_set->width, sizeof *estimator->table);
    for (size_t j = 0; j < training_set->width; j++) {
        estimator->table[j] = regression.means[j];
        for (size_t i = 0; i < count; i++) {
            const double weight =
                regression.weights[kept[i] * training_set->width + j] / regression.lengths[kept[i]];
            estimator->table[j] -= (float)(weight * regression.centres[kept[i]]);
            *ARENA_PUSH(estimator->terms, estimator->term_count) =
                (struct term){(uint16_t)kept[i], (uint16_t)j, (float)weight};
        }
    }
    return true;
}
