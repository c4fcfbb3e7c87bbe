/* The space in which functions are near or far: each feature made comparable and cut to a byte. */
#ifndef MLCC_PREDICT_MODEL_SCALER_H
#define MLCC_PREDICT_MODEL_SCALER_H

#include "base/pack.h"
#include "extract/schema.h"

struct feature_vector {
    int8_t at[FEATURE_COUNT];
};

struct scaler {
    float centre[FEATURE_COUNT];
    float scale[FEATURE_COUNT];
};

/* A feature before centring: a size by its logarithm, a count by its ratio to the function's size.
 */
float feature_unscaled(const struct features *features, enum feature feature);
struct feature_vector scaler_transform(const struct scaler *scaler,
                                       const struct features *features);

/* The squared Euclidean distance, over the groups that are `known`. */
uint32_t feature_distance(const struct feature_vector *a, const struct feature_vector *b,
                          const bool known[GROUP_COUNT]);

/* A space and its points in a model's file. The file may know fewer features than this version. */
struct feature_layout {
    size_t known[GROUP_COUNT];
    size_t width; /* their sum */
};

void scaler_pack(struct text *out, const struct scaler *scaler);
/* The features that it does not know keep a scale of 0, and so count for nothing. */
struct feature_layout scaler_unpack(struct unpacker *in, struct scaler *scaler);
const struct feature_vector *
feature_vectors_unpack(struct unpacker *in, const struct feature_layout *layout, size_t count);
/* Reads the position of a feature among those that the file knows. */
enum feature feature_unpack(struct unpacker *in, const struct feature_layout *layout);

/* The natural logarithm of x > 0 and its inverse, by arithmetic alone, so that every machine and C
 * library gives the same bits and therefore the same model and the same decisions. */
double portable_log(double x);
double portable_exp(double x);

#endif
