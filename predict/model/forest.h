/* An ensemble of regression trees, which scores candidate decisions for a function. An inner node
 * tests either a feature of the function or the candidate. A test of the candidate is stored as the
 * set of candidates that pass it, so one walk of a tree scores them all. */
#ifndef MLCC_PREDICT_MODEL_FOREST_H
#define MLCC_PREDICT_MODEL_FOREST_H

#include "predict/model/scaler.h"

enum { MOST_CANDIDATES = 32 };

struct tree_node {
    /* The index of the child to go to if the test fails. The other child follows it. 0 in a
     * leaf. */
    uint32_t low;
    uint32_t candidates; /* a bit for each candidate that passes; 0 if it tests a feature */
    float value;         /* a leaf's score; in an inner node, the mean of its leaves in training */
    uint16_t feature;
    int16_t least; /* the smallest scaled value of the feature that passes */
};

struct forest {
    struct tree_node *nodes; /* a child comes after its parent */
    uint32_t *roots;
    size_t node_count, tree_count;
};

/* Sets the first `count` of `scores` to the sum of the trees for each candidate. */
void forest_score(const struct forest *forest, const struct feature_vector *feature_vector,
                  size_t count, float scores[MOST_CANDIDATES]);
/* Returns the score of one candidate. Unless `attribution` is NULL, adds to it how much the tests
 * of each feature changed that score. */
float forest_trace(const struct forest *forest, const struct feature_vector *feature_vector,
                   size_t candidate, float attribution[FEATURE_COUNT]);

/* These write and read the forest in a model's file. Damage sets `in->failed`. */
void forest_pack(struct text *out, const struct forest *forest);
struct forest forest_unpack(struct unpacker *in, const struct feature_layout *layout);

#endif
