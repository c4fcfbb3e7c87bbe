/* A group lasso. There is a regression for each response, and the penalty is on a feature's
 * weights in all of them together, so that all drop the feature at once. As the penalty is lowered,
 * the order in which features enter gives their rank. */
#include "train/learners/lasso.h"

#include "base/arena.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static const double penalty_decay = 0.9, least_penalty = 0.05;
static const double same_correlation = 0.9;
/* The final fit keeps this much of the penalty, against fitting noise. */
static const double final_penalty = 0.1;

enum { SWEEPS = 6 };

/* Rows are scaled by the root of their weight, and each column is centred and has length 1. */
struct regression {
    size_t rows, features, width;
    double *columns;           /* by feature, then row */
    double *residuals;         /* by row, then response */
    double *weights;           /* by feature, then response */
    double *centres, *lengths; /* by feature */
    double *steps;             /* scratch space, by response */
};

static void make_column(const struct lasso_data *data, size_t feature,
                        const struct regression *regression)
{
    double *const column = regression->columns + feature * data->rows;
    double sum = 0;
    double weight = 1e-9;
    for (size_t i = 0; i < data->rows; i++) {
        column[i] = data->features[i * data->feature_count + feature];
        sum += data->weights[i] * column[i];
        weight += data->weights[i];
    }
    regression->centres[feature] = sum / weight;
    double squares = 0;
    for (size_t i = 0; i < data->rows; i++) {
        column[i] = sqrt(data->weights[i]) * (column[i] - sum / weight);
        squares += column[i] * column[i];
    }
    regression->lengths[feature] = squares > 1e-6 ? sqrt(squares) : INFINITY;
    for (size_t i = 0; i < data->rows; i++)
        column[i] /= regression->lengths[feature];
}

static struct regression regression_of(const struct lasso_data *data)
{
    const size_t width = data->response_count;
    const struct regression regression = {
        .rows = data->rows,
        .features = data->feature_count,
        .width = width,
        .columns = arena_alloc(data->feature_count * data->rows, sizeof(double)),
        .residuals = arena_alloc(data->rows * width, sizeof(double)),
        .weights = arena_alloc(data->feature_count * width, sizeof(double)),
        .centres = arena_alloc(data->feature_count, sizeof(double)),
        .lengths = arena_alloc(data->feature_count, sizeof(double)),
        .steps = arena_alloc(width, sizeof(double)),
    };
    for (size_t feature = 0; feature < regression.features; feature++)
        make_column(data, feature, &regression);
    for (size_t i = 0; i < data->rows * width; i++)
        regression.residuals[i] = sqrt(data->weights[i / width]) * data->responses[i];
    return regression;
}

struct lasso_data lasso_data_make(size_t rows, size_t feature_count, size_t response_count)
{
    return (struct lasso_data){
        .rows = rows,
        .feature_count = feature_count,
        .response_count = response_count,
        .weights = arena_alloc(rows, sizeof(double)),
        .features = arena_alloc(rows * feature_count, sizeof(double)),
        .responses = arena_alloc(rows * response_count, sizeof(double)),
    };
}

/* One step of block coordinate descent. Returns the penalty at which the feature drops out. */
static double refit(const struct regression *regression, size_t feature, double penalty)
{
    const size_t width = regression->width;
    const double *const column = regression->columns + feature * regression->rows;
    double *const weights = regression->weights + feature * width;
    double *const steps = memset(regression->steps, 0, width * sizeof *steps);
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

struct ranking lasso_rank(const struct lasso_data *data)
{
    struct ranking ranking = {0};
    const struct regression regression = regression_of(data);
    double *const overall = arena_alloc(data->rows, sizeof *overall);
    for (size_t i = 0; i < data->rows * data->response_count; i++)
        overall[i / data->response_count] += regression.residuals[i];
    const double strongest = strongest_penalty(&regression);
    double *const strengths = arena_alloc(data->feature_count, sizeof *strengths);
    bool *const ranked = arena_alloc(data->feature_count, sizeof *ranked);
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
                       (struct ranked_feature){.feature = i,
                                               .penalty = share,
                                               .correlation = correlation(&regression, i, overall)},
                       &ranking);
        }
    }
    return ranking;
}

struct lasso_model lasso_select(const struct lasso_data *data)
{
    const struct ranking ranking = lasso_rank(data);
    struct lasso_model model = {0};
    for (size_t i = 0; i < ranking.count && model.count < LASSO_MOST_KEPT; i++)
        if (ranking.items[i].representative == ranking.items[i].feature)
            model.kept[model.count++].feature = ranking.items[i].feature;
    const struct regression regression = regression_of(data);
    const double penalty = final_penalty * strongest_penalty(&regression);
    for (size_t step = 0; step < model.count * SWEEPS * SWEEPS; step++)
        refit(&regression, model.kept[step % model.count].feature, penalty);
    for (struct kept_feature *it = model.kept; it < model.kept + model.count; it++) {
        it->mean = regression.centres[it->feature];
        it->slopes = regression.weights + it->feature * regression.width;
        for (size_t j = 0; j < regression.width; j++)
            it->slopes[j] /= regression.lengths[it->feature];
    }
    return model;
}
