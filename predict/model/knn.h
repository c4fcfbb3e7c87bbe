/* k-nearest neighbours: the functions that were timed for training, and what the most similar of
 * them predict about a new function. */
#ifndef MLCC_PREDICT_MODEL_KNN_H
#define MLCC_PREDICT_MODEL_KNN_H

#include "predict/model/scaler.h"
#include "predict/options/decision.h"

/* What the trials of one function showed about one option. All zeros if it was never tried. A good
 * solution is a set of choices that was among the fastest for that function. */
struct effect {
    float good;   /* the probability that a good solution has the option, minus 0.5 */
    float gain;   /* the log of the speed-up that it brings */
    float growth; /* the log of the factor by which it grows the code */
};

typedef struct effect effect_table[KNOB_COUNT][KNOB_MOST_OPTIONS];

struct knn_index {
    struct strings options; /* the options that were measured */
    struct strings names;   /* "program:function" */
    const struct feature_vector *feature_vectors;
    const uint8_t *effects; /* packed, for each function and each option */
    /* For each option of each knob, 1 + its index in `options`, or 0 if it was not measured. */
    uint16_t columns[KNOB_COUNT][KNOB_MOST_OPTIONS];
};

enum { NEIGHBOURS = 24 };

/* Nearest first. The weights fall with distance, and add up to 1. */
struct knn_result {
    size_t count;
    size_t indexes[NEIGHBOURS];
    double weights[NEIGHBOURS];
};

/* Builds an index in the arena. `feature_vectors` and `effects` have an item for each name. The
 * index keeps pointing to the names and the vectors. */
struct knn_index knn_index_make(enum family family, struct strings names,
                                const struct feature_vector *feature_vectors,
                                const effect_table *const *effects);
/* The effect of a knob's option on the training function with this index. */
struct effect neighbour_effect(const struct knn_index *knn, size_t index, size_t knob,
                               size_t choice);

/* Finds the NEIGHBOURS nearest training functions, by the groups of features that are `known`. */
struct knn_result knn_search(const struct knn_index *knn,
                             const struct feature_vector *feature_vector,
                             const bool known[GROUP_COUNT]);
/* The weighted mean of an option's effects on the neighbours in `near`. */
struct effect knn_effect(const struct knn_index *knn, const struct knn_result *near, size_t knob,
                         size_t choice);
/* Sets `choices` to the most likely good solution. For each knob, it takes the option that the
 * neighbours' good solutions most often have, among those whose gain outweighs their growth.
 * Returns the total gain and growth of those options. */
struct effect knn_mode(const struct knn_index *knn, const struct knn_result *near,
                       struct choices *choices);
/* The confidence that `choices` help rather than hurt, from 0 to 1. It keeps the neighbours whose
 * time these options noticeably changed, and returns the weighted fraction of them that became
 * faster. */
double knn_confidence(const struct knn_index *knn, const struct knn_result *near,
                      const struct choices *choices);

/* These write and read the index in a model's file. The unpacked index points into the input. */
void knn_index_pack(struct text *out, const struct knn_index *knn);
void knn_index_unpack(struct unpacker *in, const struct feature_layout *layout,
                      struct knn_index *knn);

#endif
