/* Fits gradient-boosted trees with XGBoost, and converts them to the `struct forest` that the
 * wrapper evaluates. No other module calls XGBoost. */
#ifndef MLCC_TRAIN_LEARNERS_BOOST_H
#define MLCC_TRAIN_LEARNERS_BOOST_H

#include "predict/model/speed_model.h"

/* One training example: a function's features together with a candidate. */
struct boost_row {
    struct feature_vector feature_vector;
    uint8_t candidate; /* an index into the candidate set */
    double exposure;   /* what its score is multiplied by */
    double target, weight;
};

struct boost_rows {
    struct boost_row *items;
    size_t count;
    /* Features of the candidate that a tree may split on. Each has a bit for every candidate for
     * which it is true. */
    uint32_t *indicators;
    size_t indicator_count;
};

struct boost_params {
    int trees, depth;
    double rate;
    double least_weight;  /* in a leaf */
    double feature_share; /* that each split may choose from */
    bool counts; /* the targets are Poisson counts, and the scores the logs of their rates */
};

/* Adds an indicator for each option that some of the candidates have and others lack. */
void boost_rows_add_indicators(struct boost_rows *rows, const struct candidate_set *candidate_set);
/* Returns a bit for each candidate that sets `knob` to `value`. */
uint32_t candidates_with_choice(const struct candidate_set *candidate_set, size_t knob,
                                uint8_t value);

/* Fits `forest`, in the arena. The same arguments always give the same forest, and no rows give an
 * empty one. Fails, with the last error set, if XGBoost does. */
bool forest_grow(const struct boost_rows *rows, enum feature_set feature_set,
                 const struct boost_params *params, uint64_t seed, struct forest *forest);

/* A feature set consists of the first features of `enum feature`. Returns the one after its
 * last. */
enum feature feature_set_end(enum feature_set feature_set);

#endif
