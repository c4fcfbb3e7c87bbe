#include "train/learners/training_set.h"

#include "base/arena.h"
#include "predict/model/scores.h"

#include <math.h>

/* Targets are clamped: a few functions run several times as fast or grow tenfold, and would decide
 * every split. */
static const double most_lost = 0.2, most_saved = 0.5, most_growth = 3;
/* An example's weight is the square root of its capped share of the time. With the share itself, a
 * few functions would outweigh all the others. */
static const double most_share = 0.3, usual_share = 0.04;

struct scaler speed_data_scaler(const struct speed_data *speed_data)
{
    const uint64_t mark = arena_mark();
    const struct features **features = NULL;
    size_t count = 0;
    for (const struct measured_program *it = speed_data->programs;
         it < speed_data->programs + speed_data->count; it++) {
        for (size_t i = 0; i < it->count; i++) {
            if (features_show_loop(&it->measured_functions[i].function->features)) {
                features = arena_extend(features, count, sizeof(const struct features *));
                features[count++] = &it->measured_functions[i].function->features;
            }
        }
    }
    const struct scaler scaler = scaler_fit(features, count);
    arena_release(mark);
    return scaler;
}

struct feature_vector training_set_vector(const struct training_set *training_set,
                                          const struct measured_function *measured_function)
{
    const struct features features =
        features_in_set(&measured_function->function->features, training_set->feature_set);
    return scaler_transform(training_set->scaler, &features);
}

struct training_set training_set_make(const struct speed_data *speed_data,
                                      const struct scaler *scaler, enum feature_set feature_set,
                                      uint64_t seed)
{
    struct training_set training_set = {speed_data, scaler, feature_set, seed,
                                        .width = speed_data->functions.spellings.count};
    for (const struct measured_program *program = speed_data->programs;
         program < speed_data->programs + speed_data->count; program++) {
        for (const struct measured_function *it = program->measured_functions;
             it < program->measured_functions + program->count; it++) {
            if (!it->response || !features_show_loop(&it->function->features))
                continue;
            struct example *const example = ARENA_PUSH(training_set.examples, training_set.count);
            example->feature_vector = training_set_vector(&training_set, it);
            example->weight = sqrt(fmin(it->share, most_share) / usual_share);
            example->program = program;
            example->measured_function = it;
            for (size_t i = 0; i < training_set.width; i++)
                example->saved[i] =
                    fmax(-most_lost, fmin(it->response->impacts[i].saved, most_saved));
        }
    }
    return training_set;
}

struct boost_rows training_set_rows(const struct training_set *training_set, bool growth)
{
    struct boost_rows rows = {0};
    boost_rows_add_indicators(&rows, &training_set->speed_data->functions);
    for (const struct example *it = training_set->examples;
         it < training_set->examples + training_set->count; it++) {
        const struct response *const response = it->measured_function->response;
        for (size_t i = 0; i < training_set->width; i++)
            *ARENA_PUSH(rows.items, rows.count) = (struct boost_row){
                .feature_vector = it->feature_vector,
                .candidate = (uint8_t)i,
                .exposure = 1,
                .target = growth ? fmin(response->impacts[i].growth, most_growth) : it->saved[i],
                .weight = (growth ? 1 : it->weight) * response->certainty[i] /
                          (double)training_set->width,
            };
    }
    return rows;
}

void training_set_means(const struct training_set *training_set, const bool *among, float *means)
{
    for (size_t candidate = 0; candidate < training_set->width; candidate++) {
        double sum = 0;
        double weight = 1; /* of one more example, which gained nothing */
        for (size_t i = 0; i < training_set->count; i++) {
            if (!among || among[i]) {
                sum +=
                    training_set->examples[i].weight * training_set->examples[i].saved[candidate];
                weight += training_set->examples[i].weight;
            }
        }
        means[candidate] = (float)(sum / weight);
    }
}

/* A feature vector has a signed byte for each feature, which then spans about four standard
 * deviations either way. */
static const double steps_per_deviation = 32;

struct scaler scaler_fit(const struct features *const *functions, size_t count)
{
    struct scaler scaler = {0};
    for (enum feature feature = 0; count > 0 && feature < FEATURE_COUNT; feature++) {
        double sum = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            const double reading = feature_unscaled(functions[i], feature);
            sum += reading;
            squares += reading * reading;
        }
        const double mean = sum / (double)count;
        const double variance = squares / (double)count - mean * mean;
        scaler.centre[feature] = (float)mean;
        scaler.scale[feature] = variance > 1e-9 ? (float)(steps_per_deviation / sqrt(variance)) : 0;
    }
    return scaler;
}
