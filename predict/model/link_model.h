/* The model of what another allocator and huge pages do to a program, from its link's features. It
 * is linear in their logarithms. train/learners/links.h fits it. */
#ifndef MLCC_PREDICT_MODEL_LINK_MODEL_H
#define MLCC_PREDICT_MODEL_LINK_MODEL_H

#include "base/pack.h"
#include "extract/link_schema.h"
#include "predict/options/choices.h"

enum { LINK_CANDIDATE_COUNT = 5, LINK_INPUT_COUNT = 14 };

/* The ways of getting memory that are measured and chosen from, besides the plain one. */
struct choices link_candidate(size_t index);
/* The index of the candidate with just these choices, or LINK_CANDIDATE_COUNT. */
size_t link_candidate_find(const struct choices *choices);

struct link_effect {
    float gain; /* the log of the speed-up */
    /* The growth of the peak memory, as a share of what a tune accepts; see memory_limit_kb(). */
    float memory;
};

struct link_effects {
    struct link_effect of[LINK_CANDIDATE_COUNT];
};

/* A zeroed struct has not been trained. */
struct link_model {
    size_t programs; /* that it was trained on */
    /* An input is clamped to what training saw, and then its mean is taken off. */
    float means[LINK_INPUT_COUNT], least[LINK_INPUT_COUNT], most[LINK_INPUT_COUNT];
    struct link_effects mean, slopes[LINK_INPUT_COUNT];
};

void link_inputs_of(const struct link_features *features, double inputs[LINK_INPUT_COUNT]);
struct link_effects link_model_predict(const struct link_model *model,
                                       const struct link_features *features);

/* The kilobytes that a choice may add to a peak of `plain_kb` in a tune: 25%, or 16 MB if that is
 * more. */
double memory_limit_kb(double plain_kb);
struct link_effect link_effect_measured(uint64_t plain_us, uint64_t us, uint64_t plain_kb,
                                        uint64_t kb);
/* The gain, less a price for the memory.
 */
double link_effect_worth(struct link_effect effect);
/* The candidate that is worth most of those that are not `excluded`, if it is worth anything; else
 * LINK_CANDIDATE_COUNT. */
size_t link_effects_best(const struct link_effects *effects, const bool *excluded);

/* Features as records store them, with commas between them. Missing ones are read as 0. */
const char *link_features_format(const struct link_features *features);
struct link_features link_features_parse(const char *text);

void link_model_pack(struct text *out, const struct link_model *model);
void link_model_unpack(struct unpacker *in, struct link_model *model);

#endif
