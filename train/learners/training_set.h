/* The input of every learner: an example for each timed function with a loop, with its scaled
 * features and what each candidate saves it. All memory is in the arena. */
#ifndef MLCC_TRAIN_LEARNERS_TRAINING_SET_H
#define MLCC_TRAIN_LEARNERS_TRAINING_SET_H

#include "predict/model/scaler.h"
#include "train/learners/boost.h"
#include "train/learners/speed_data.h"

/* A timed function with a loop. */
struct example {
    struct feature_vector feature_vector;
    double weight; /* about 1 on average */
    const struct measured_program *program;
    const struct measured_function *measured_function;
    double saved[MOST_CANDIDATES]; /* the share of its time that each candidate saves, clamped */
};

struct training_set {
    const struct speed_data *speed_data;
    const struct scaler *scaler;
    enum feature_set feature_set;
    uint64_t seed;
    struct example *examples;
    size_t count;
    size_t width; /* the number of candidates */
};

/* Fits a scaler to all functions with a loop, timed or not. */
struct scaler speed_data_scaler(const struct speed_data *speed_data);

/* The result points to `speed_data` and `scaler`, which must outlive it. */
struct training_set training_set_make(const struct speed_data *speed_data,
                                      const struct scaler *scaler, enum feature_set feature_set,
                                      uint64_t seed);

/* A function's scaled features. Those outside the feature set are the same for every function. */
struct feature_vector training_set_vector(const struct training_set *training_set,
                                          const struct measured_function *measured_function);

/* Returns a row for each pair of example and candidate. The target is the share of time saved, or
 * with `growth` the share by which the code grows. */
struct boost_rows training_set_rows(const struct training_set *training_set, bool growth);

/* Sets `means[i]` to the weighted mean of what candidate i saves. `among` has a flag for each
 * example to include, or is NULL for all. */
void training_set_means(const struct training_set *training_set, const bool *among, float *means);

/* Returns a scaler under which each feature of these `count` functions has a mean of 0 and the same
 * standard deviation. */
struct scaler scaler_fit(const struct features *const *functions, size_t count);

#endif
