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

typedef struct effect effect_table[KNOB_COUNT][KNOB_MOST_CHOICES];

struct neighbourhood {
    struct strings options; /* the spellings of the choices that were measured */
    struct strings names;   /* "program:function" */
    const struct point *points;
    const uint8_t *effects; /* packed, for each function and each option */
    /* For each choice, one more than its place among the options, or 0. */
    uint16_t columns[KNOB_COUNT][KNOB_MOST_CHOICES];
};

enum { NEIGHBOURS = 24 };

/* Nearest first. The weights fall with distance, and add up to 1. */
struct vicinity {
    size_t count;
    size_t indexes[NEIGHBOURS];
    double weights[NEIGHBOURS];
};

/* `effects` has a table for each name. */
struct neighbourhood neighbourhood_make(enum family family, struct strings names,
                                        const struct point *points,
                                        const effect_table *const *effects);
struct effect neighbour_effect(const struct neighbourhood *all, size_t index, size_t knob,
                               size_t choice);

struct vicinity vicinity_of(const struct neighbourhood *all, const struct point *point,
                            const bool known[GROUP_COUNT]);
/* The mixture of the neighbours' effects. */
struct effect vicinity_effect(const struct neighbourhood *all, const struct vicinity *near,
                              size_t knob, size_t choice);
/* The mode of the mixture's distribution over good solutions. Returns the sum of its effects. */
struct effect vicinity_mode(const struct neighbourhood *all, const struct vicinity *near,
                            const struct reserved_knobs *settled, struct decision *decision);
/* Of the neighbours that the decision made a difference to, the share that it sped up. */
double vicinity_confidence(const struct neighbourhood *all, const struct vicinity *near,
                           const struct decision *decision);

void neighbourhood_pack(struct text *out, const struct neighbourhood *all);
void neighbourhood_unpack(struct unpacker *in, const struct space_layout *layout,
                          struct neighbourhood *all);

#endif
