#include "train/learners/lasso_learner.h"

#include "base/arena.h"

/* Also sets `means` to what each candidate saves on average. */
static struct lasso_data data_of(const struct training_set *training_set, float *means)
{
    const struct lasso_data data = lasso_data_make(
        training_set->count, feature_set_end(training_set->feature_set), training_set->width);
    training_set_means(training_set, NULL, means);
    for (size_t row = 0; row < data.rows; row++) {
        const struct example *const example = &training_set->examples[row];
        data.weights[row] = example->weight;
        for (size_t i = 0; i < data.feature_count; i++)
            data.features[row * data.feature_count + i] = example->feature_vector.at[i];
        for (size_t i = 0; i < data.response_count; i++)
            data.responses[row * data.response_count + i] = example->saved[i] - means[i];
    }
    return data;
}

struct ranking lasso_learner_rank(const struct training_set *training_set)
{
    float means[MOST_CANDIDATES];
    const struct lasso_data data = data_of(training_set, means);
    return lasso_rank(&data);
}

bool lasso_learner_fit(const struct training_set *training_set, struct estimator *estimator)
{
    estimator->class_count = 1;
    estimator->table = arena_alloc(training_set->width, sizeof *estimator->table);
    const struct lasso_data data = data_of(training_set, estimator->table);
    const struct lasso_model model = lasso_select(&data);
    for (size_t candidate = 0; candidate < training_set->width; candidate++)
        for (const struct kept_feature *it = model.kept; it < model.kept + model.count; it++) {
            const double slope = it->slopes[candidate];
            estimator->table[candidate] -= (float)(slope * it->mean);
            *ARENA_PUSH(estimator->terms, estimator->term_count) =
                (struct term){(uint16_t)it->feature, (uint16_t)candidate, (float)slope};
        }
    return true;
}
