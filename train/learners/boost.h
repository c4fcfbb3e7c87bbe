/* Grows a forest with XGBoost, and exports it for the wrapper. */
#ifndef MLCC_TRAIN_LEARNERS_BOOST_H
#define MLCC_TRAIN_LEARNERS_BOOST_H

#include "predict/model/speed_model.h"

struct boost_row {
    struct feature_vector feature_vector;
    uint8_t candidate;
    bool joins;      /* it adds to the row before, and the two have the same target and weight */
    double exposure; /* what its score is multiplied by; those of joined rows add up to 1 */
    double target, weight;
};

struct boost_rows {
    struct boost_row *items;
    size_t count;
    /* What a tree may ask of the decision: each is the set of candidates for which it holds. */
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

/* Adds a question for each choice that the menu's decisions make. */
void boost_rows_add_indicators(struct boost_rows *rows, const struct candidate_set *candidate_set);
/* The candidates that make a choice. */
uint32_t candidates_with_choice(const struct candidate_set *candidate_set, size_t knob,
                                uint8_t value);

/* The same arguments always give the same forest. With no rows it is empty. */
bool forest_grow(const struct boost_rows *rows, enum feature_set feature_set,
                 const struct boost_params *params, uint64_t seed, struct forest *forest);

/* The features that a sight has are those before this. */
enum feature feature_set_end(enum feature_set feature_set);

#endif
