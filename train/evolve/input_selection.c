#include "train/evolve/input_selection.h"

#include "base/arena.h"
#include "train/learners/lasso.h"

#include <math.h>

enum { FEATURE_INPUTS = ORDER_INPUTS - ORDER_FIRST_FEATURE };

/* Subtracts a pass's mean saving. A function that it has not been measured on counts as average. */
static void centre_savings(const struct lasso_data *data, size_t pass)
{
    double sum = 0;
    double weight = 1e-12;
    for (size_t row = 0; row < data->rows; row++) {
        const double saved = data->responses[row * PASS_COUNT + pass];
        sum += isnan(saved) ? 0 : data->weights[row] * saved;
        weight += isnan(saved) ? 0 : data->weights[row];
    }
    for (size_t row = 0; row < data->rows; row++) {
        double *const saved = &data->responses[row * PASS_COUNT + pass];
        *saved = isnan(*saved) ? 0 : *saved - sum / weight;
    }
}

uint64_t input_selection_ignored(const struct transition_cache *caches, size_t count)
{
    const uint64_t mark = arena_mark();
    const struct lasso_data data = lasso_data_make(count, FEATURE_INPUTS, PASS_COUNT);
    for (size_t row = 0; row < count; row++) {
        const struct network_inputs *const inputs =
            transition_cache_after_stock(&caches[row], &data.responses[row * PASS_COUNT]);
        data.weights[row] = inputs ? caches[row].weight * (double)count : 0;
        for (size_t i = 0; inputs && i < FEATURE_INPUTS; i++)
            data.features[row * FEATURE_INPUTS + i] =
                (double)inputs->of[ORDER_FIRST_FEATURE + i] / SIGNAL_ONE;
    }
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        centre_savings(&data, pass);
    const struct lasso_model model = lasso_select(&data);
    arena_release(mark);

    uint64_t ignored = model.count > 0 ? (UINT64_C(1) << FEATURE_INPUTS) - 1 : 0;
    for (size_t i = 0; i < model.count; i++)
        ignored &= ~(UINT64_C(1) << model.kept[i].feature);
    return ignored << ORDER_FIRST_FEATURE;
}
