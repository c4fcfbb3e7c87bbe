/* What the learners are taught from. */
#ifndef MLCC_TRAIN_LEARNERS_TRAINING_SET_H
#define MLCC_TRAIN_LEARNERS_TRAINING_SET_H

#include "train/learners/boost.h"
#include "train/learners/speed_data.h"

/* A timed function with a loop. */
struct example {
    struct feature_vector feature_vector;
    double weight; /* about 1 on average */
    const struct measured_program *program;
    const struct measured_function *measured_function;
    double saved[MOST_CANDIDATES]; /* by each of the menu, with the extremes cut off */
};

struct training_set {
    const struct speed_data *speed_data;
    const struct scaler *scaler;
    enum feature_set feature_set;
    uint64_t seed;
    struct example *examples;
    size_t count;
    size_t width; /* of the menu */
};

struct scaler speed_data_scaler(const struct speed_data *speed_data);
struct training_set training_set_make(const struct speed_data *speed_data,
                                      const struct scaler *scaler, enum feature_set feature_set,
                                      uint64_t seed);

/* A row for each example and candidate, whose target is the time saved, or else the growth. */
struct boost_rows training_set_rows(const struct training_set *training_set, bool growth);

/* The weighted mean of what each candidate saves the examples that `among` marks, or all. */
void training_set_means(const struct training_set *training_set, const bool *among, float *means);

#endif
