/* One compiler's model for speed, as data. scores.h predicts from it. */
#ifndef MLCC_PREDICT_MODEL_SPEED_MODEL_H
#define MLCC_PREDICT_MODEL_SPEED_MODEL_H

#include "predict/model/forest.h"
#include "predict/model/knn.h"

/* The build that a model's gains and growths are relative to. Builds use the model over
 * -O3. The one over -O2 has trials of every knob, and gives a tune its priors. */
enum base_level { BASE_O2, BASE_O3, BASE_COUNT };

/* Which features a prediction may use. */
enum feature_set {
    FEATURE_SET_SOURCE, /* before any compile */
    FEATURE_SET_ALL,    /* after a probe */
    FEATURE_SET_IR,     /* during the compile: those of the source and the IR */
    FEATURE_SET_COUNT
};

/* A copy of `features` in which only the groups of the set are known. The others are zeros. */
struct features features_in_set(const struct features *features, enum feature_set feature_set);

/* The candidates that the model chooses among, each as text and as choices. One with an option that
 * is no longer in the option table has empty choices. */
struct candidate_set {
    struct strings spellings;
    struct choices *decisions;
};

/* A term of a linear model. */
struct term {
    uint16_t feature, candidate;
    float weight; /* multiplies the feature's scaled value */
};

/* Estimates the share of its own time that each candidate saves a function. For a regressor,
 * `class_count` is 0 and the estimate is the forest's score plus the linear terms. For a
 * classifier, the forest scores the classes instead, and the row of `table` for the best class
 * takes the place of its scores. */
struct estimator {
    struct forest forest;
    struct term *terms;
    size_t term_count, class_count;
    float *table;
};

/* The fitted models for one feature set. Hotness is a function's share of its program's time over
 * its share of the code, so 1 is average. */
struct predictor {
    struct forest hotness; /* predicts the logarithm of the hotness */
    struct estimator gain;
    struct forest growth; /* as a share of the function's bytes */
    float size_penalty;   /* the share of a program's time that doubling its code must save */
    float cold; /* the hotness below which the costly passes are not worth their compile time */
};

struct speed_model {
    const char *compiler; /* NULL if there is no model */
    const char *learner;
    bool by_neighbours; /* the nearest neighbours decide, and not the estimators */
    struct scaler scaler;
    struct candidate_set functions;
    struct knn_index timed;
    struct predictor predictors[FEATURE_SET_COUNT];
};

/* Parses each candidate's text. The result is in the arena. */
struct candidate_set candidate_set_read(struct strings spellings);

/* For a classifier, the index of the class that a function is in. */
size_t estimator_classify(const struct estimator *estimator,
                          const struct feature_vector *feature_vector);
/* Sets the estimated gain of each of the `count` candidates. */
void estimator_apply(const struct estimator *estimator, const struct feature_vector *feature_vector,
                     size_t count, float gains[MOST_CANDIDATES]);

/* These write and read the model's section of the file. The unpacked model points into the
 * input. */
void speed_model_pack(struct text *out, const struct speed_model *model);
void speed_model_unpack(struct unpacker *in, struct speed_model *model);

#endif
