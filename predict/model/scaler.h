/* The space in which functions are near or far: each feature made comparable and cut to a byte. */
#ifndef MLCC_PREDICT_MODEL_SCALER_H
#define MLCC_PREDICT_MODEL_SCALER_H

#include "base/pack.h"
#include "extract/schema.h"

struct point {
    int8_t at[FEATURE_COUNT];
};

struct space {
    float centre[FEATURE_COUNT];
    float scale[FEATURE_COUNT];
};

/* A feature before centring: a size by its logarithm, a count by its ratio to the function's size.
 */
float space_reading(const struct features *features, enum feature feature);
struct point space_place(const struct space *space, const struct features *features);

/* The squared Euclidean distance, over the groups that are `known`. */
uint32_t space_distance(const struct point *a, const struct point *b,
                        const bool known[GROUP_COUNT]);

/* A space and its points in a model's file. The file may know fewer features than this version. */
struct space_layout {
    size_t known[GROUP_COUNT];
    size_t width; /* their sum */
};

void space_pack(struct text *out, const struct space *space);
/* The features that it does not know keep a scale of 0, and so count for nothing. */
struct space_layout space_unpack(struct unpacker *in, struct space *space);
const struct point *points_unpack(struct unpacker *in, const struct space_layout *layout,
                                  size_t count);
/* Reads the position of a feature among those that the file knows. */
enum feature feature_unpack(struct unpacker *in, const struct space_layout *layout);

/* The natural logarithm of x > 0 and its inverse, by arithmetic alone, so that every machine and C
 * library gives the same bits and therefore the same model and the same decisions. */
double portable_log(double x);
double portable_exp(double x);

#endif
