/* One compiler's model for speed, as data. speed.h predicts from it. */
#ifndef MLCC_PREDICT_MODEL_SPEED_MODEL_H
#define MLCC_PREDICT_MODEL_SPEED_MODEL_H

#include "predict/model/forest.h"
#include "predict/model/knn.h"

/* What a prediction may look at: a quick compile has only the source. */
enum feature_set { FEATURE_SET_SOURCE, FEATURE_SET_ALL, FEATURE_SET_COUNT };

/* The decisions to choose among. One that has left the allow-list is empty. */
struct candidate_set {
    struct strings spellings;
    struct choices *decisions;
};

struct term {
    uint16_t feature, candidate;
    float weight; /* for each step of the point's coordinate */
};

/* A learner's estimate of the share of its own time that each candidate saves a function: the
 * forest's scores plus the terms. With classes, those scores are the classes' instead, and the
 * estimates are the row of `table` for the one that wins. */
struct estimator {
    struct forest forest;
    struct term *terms;
    size_t term_count, class_count;
    float *table;
};

/* Heat is a function's share of its program's time over its share of the code, so 1 is average. */
struct predictor {
    struct forest hotness; /* its logarithm */
    struct estimator gain;
    struct forest growth;                 /* as a share of the function's bytes */
    struct forest file_gain, file_growth; /* the same for its part in its file's inlining */
    float size_penalty; /* the share of a program's time that doubling its code must save */
    float cold; /* the heat below which the costly passes are not worth their compile time */
};

struct speed_model {
    const char *compiler; /* NULL if there is no model */
    const char *learner;
    bool by_neighbours; /* they decide, in place of the estimators */
    struct scaler scaler;
    struct candidate_set functions, files;
    struct knn_index timed;
    struct predictor predictors[FEATURE_SET_COUNT];
};

struct candidate_set candidate_set_read(enum scope scope, struct strings spellings);
/* The index of the candidate with these choices, which may be NULL, or the count if there is none.
 */
size_t candidate_set_index(const struct candidate_set *candidate_set,
                           const struct choices *choices);

/* For an estimator with classes, the one that a function is in. */
size_t estimator_classify(const struct estimator *estimator,
                          const struct feature_vector *feature_vector);
void estimator_apply(const struct estimator *estimator, const struct feature_vector *feature_vector,
                     size_t count, float gains[MOST_CANDIDATES]);

void speed_model_pack(struct text *out, const struct speed_model *model);
void speed_model_unpack(struct unpacker *in, struct speed_model *model);

#endif
