/* Standardises features, so that distances between functions mean something. Each feature is
 * transformed, centred, scaled and cut to a signed byte. */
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

/* A feature before it is centred and scaled. A size becomes its logarithm, and a count the square
 * root of its ratio to the function's size. */
float feature_unscaled(const struct features *features, enum feature feature);
/* The standardised vector of a function's features. */
struct feature_vector scaler_transform(const struct scaler *scaler,
                                       const struct features *features);

/* The squared Euclidean distance, over the groups of features that are `known`. */
uint32_t feature_distance(const struct feature_vector *a, const struct feature_vector *b,
                          const bool known[GROUP_COUNT]);

/* How many features of each group a model's file has. A file from an earlier version may have fewer
 * than this version knows. */
struct feature_layout {
    size_t known[GROUP_COUNT];
    size_t width; /* their sum */
};

void scaler_pack(struct text *out, const struct scaler *scaler);
/* Reads what scaler_pack() wrote into a zeroed `scaler`, and returns the file's layout. Features
 * that the file lacks keep a scale of 0, and so count for nothing. */
struct feature_layout scaler_unpack(struct unpacker *in, struct scaler *scaler);
/* Reads `count` vectors in the file's layout. They point into the input if the file has every
 * feature, and are widened into the arena otherwise. */
const struct feature_vector *
feature_vectors_unpack(struct unpacker *in, const struct feature_layout *layout, size_t count);
/* Reads a feature's 2-byte position in the file's layout, and returns that feature. */
enum feature feature_unpack(struct unpacker *in, const struct feature_layout *layout);

/* The natural logarithm of x > 0 and its inverse, by arithmetic alone, so that every machine and C
 * library gives the same bits and therefore the same model and the same decisions. */
double portable_log(double x);
double portable_exp(double x);

#endif
