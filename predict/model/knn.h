/* The functions that were timed in training, and what the nearest of them say about a new one. */
#ifndef MLCC_PREDICT_MODEL_KNN_H
#define MLCC_PREDICT_MODEL_KNN_H

#include "predict/decision/decision.h"
#include "predict/model/scaler.h"

/* What the trials of one function said about one choice. All zeros if it was never tried. */
struct effect {
    float good;   /* how likely a good solution is to have it, less a half */
    float gain;   /* the log of the speed-up that it brings */
    float growth; /* the log of the factor by which it grows the code */
};

typedef struct effect effect_table[KNOB_COUNT][KNOB_MOST_OPTIONS];

struct knn_index {
    struct strings options; /* the spellings of the choices that were measured */
    struct strings names;   /* "program:function" */
    const struct feature_vector *feature_vectors;
    const uint8_t *effects; /* packed, for each function and each option */
    /* For each choice, one more than its place among the options, or 0. */
    uint16_t columns[KNOB_COUNT][KNOB_MOST_OPTIONS];
};

enum { NEIGHBOURS = 24 };

/* Nearest first. The weights fall with distance, and add up to 1. */
struct knn_result {
    size_t count;
    size_t indexes[NEIGHBOURS];
    double weights[NEIGHBOURS];
};

/* `effects` has a table for each name. */
struct knn_index knn_index_make(enum family family, struct strings names,
                                const struct feature_vector *feature_vectors,
                                const effect_table *const *effects);
struct effect neighbour_effect(const struct knn_index *knn, size_t index, size_t knob,
                               size_t choice);

struct knn_result knn_search(const struct knn_index *knn,
                             const struct feature_vector *feature_vector,
                             const bool known[GROUP_COUNT]);
/* The mixture of the neighbours' effects. */
struct effect knn_effect(const struct knn_index *knn, const struct knn_result *near, size_t knob,
                         size_t choice);
/* The mode of the mixture's distribution over good solutions. Returns the sum of its effects. */
struct effect knn_mode(const struct knn_index *knn, const struct knn_result *near,
                       const struct reserved_knobs *reserved, struct choices *choices);
/* Of the neighbours that the decision made a difference to, the share that it sped up. */
double knn_confidence(const struct knn_index *knn, const struct knn_result *near,
                      const struct choices *choices);

void knn_index_pack(struct text *out, const struct knn_index *knn);
void knn_index_unpack(struct unpacker *in, const struct feature_layout *layout,
                      struct knn_index *knn);

#endif
