#include "train/learners/aux_models.h"

#include "base/arena.h"

#include <math.h>
#include <stdlib.h>

/* Shares of time are capped at this. Which single function dominates depends more on the workload
 * than on the code. */
static const double most_share = 0.15;
/* The share of a program's code that the compile-time objective should take for cold. */
static const double cold_size_share = 0.6;

/* In a program as small as a kernel, the hot function is also most of the code. It would teach that
 * such functions are no hotter than the average. */
enum { LEAST_FUNCTIONS = 6 };

/* Adds a row for each function. The target is its share of the time and the exposure its share of
 * the code, so each adds up to 1 over the program. */
static void add_hotness_rows(const struct training_set *training_set,
                             const struct measured_program *program, struct boost_rows *rows)
{
    if (program->count < LEAST_FUNCTIONS)
        return;
    double time = 0;
    double size_share = 0;
    for (const struct measured_function *it = program->measured_functions;
         it < program->measured_functions + program->count; it++) {
        time += fmin(it->share, most_share);
        size_share += it->size_share;
    }
    for (const struct measured_function *it = program->measured_functions;
         time > 0 && it < program->measured_functions + program->count; it++)
        *ARENA_PUSH(rows->items, rows->count) = (struct boost_row){
            .feature_vector = training_set_vector(training_set, it),
            .exposure = it->size_share / size_share,
            .target = fmin(it->share, most_share) / time,
            .weight = 1,
        };
}

static int by_target(const void *left, const void *right)
{
    const double a = ((const struct boost_row *)left)->target;
    const double b = ((const struct boost_row *)right)->target;
    return (a > b) - (a < b);
}

/* Returns the predicted hotness below which cold_size_share of the code lies. Overwrites the rows'
 * targets. */
static float find_cold(const struct forest *hotness, struct boost_rows *rows)
{
    double left = 0;
    for (struct boost_row *it = rows->items; it < rows->items + rows->count; it++) {
        it->target = forest_trace(hotness, &it->feature_vector, 0, NULL);
        left += cold_size_share * it->exposure;
    }
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, by_target);
    for (const struct boost_row *it = rows->items; it < rows->items + rows->count; it++)
        if ((left -= it->exposure) < 0)
            return (float)fmin(1, 1.001 * portable_exp(it->target));
    return 0;
}

static bool learn_hotness(const struct training_set *training_set, const struct speed_data *other,
                          struct predictor *predictor)
{
    const struct boost_params params = {.trees = 30,
                                        .depth = 4,
                                        .rate = 0.12,
                                        .least_weight = 0.5,
                                        .feature_share = 0.3,
                                        .counts = true};
    struct boost_rows rows = {0};
    for (size_t i = 0; i < training_set->speed_data->count; i++)
        add_hotness_rows(training_set, &training_set->speed_data->programs[i], &rows);
    for (size_t i = 0; i < other->count; i++)
        if (!speed_data_has(training_set->speed_data, other->programs[i].name))
            add_hotness_rows(training_set, &other->programs[i], &rows);
    if (!forest_grow(&rows, training_set->feature_set, &params, training_set->seed,
                     &predictor->hotness))
        return false;
    predictor->cold = find_cold(&predictor->hotness, &rows);
    return true;
}

bool aux_models_fit(const struct training_set *training_set, const struct speed_data *other,
                    struct predictor *predictor)
{
    const struct boost_params params = {
        .trees = 30, .depth = 4, .rate = 0.2, .least_weight = 4, .feature_share = 0.5};
    const struct boost_rows rows = training_set_rows(training_set, true);
    return learn_hotness(training_set, other, predictor) &&
           forest_grow(&rows, training_set->feature_set, &params, training_set->seed,
                       &predictor->growth);
}
