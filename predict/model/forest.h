/* Regression trees over a function's point and a candidate decision. A test of the decision is
 * stored as the set of candidates that pass it, so one walk scores them all. */
#ifndef MLCC_PREDICT_MODEL_FOREST_H
#define MLCC_PREDICT_MODEL_FOREST_H

#include "predict/model/scaler.h"

enum { MOST_CANDIDATES = 32 };

struct node {
    uint32_t low;        /* the child for a failed test, with the other next to it; 0 in a leaf */
    uint32_t candidates; /* a bit for each that passes; 0 for a test of the feature */
    float value;         /* in an inner node, the mean of its leaves in training */
    uint16_t feature;
    int16_t least; /* of the point's coordinate, to pass */
};

struct forest {
    struct node *nodes; /* a child comes after its parent */
    uint32_t *roots;
    size_t node_count, tree_count;
};

/* Sets the first `count` of `scores` to the sum of the trees for each candidate. */
void forest_score(const struct forest *forest, const struct feature_vector *feature_vector,
                  size_t count, float scores[MOST_CANDIDATES]);
/* The same for one candidate. If `credit` is given, adds to it what each feature's tests added. */
float forest_trace(const struct forest *forest, const struct feature_vector *feature_vector,
                   size_t candidate, float attribution[FEATURE_COUNT]);

void forest_pack(struct text *out, const struct forest *forest);
struct forest forest_unpack(struct unpacker *in, const struct feature_layout *layout);

#endif
