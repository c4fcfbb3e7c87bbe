/* After Fursin et al., Milepost GCC (2011), section 5.1. Each training function has a distribution
 * over its good solutions in which the knobs are independent. A new function takes the mixture of
 * its nearest neighbours' distributions, and the decision is the mode of that. */
#include "predict/model/knn.h"

#include "base/arena.h"
#include "predict/model/nearest.h"

#include <string.h>

/* An effect is stored as three signed 16-bit multiples of this. */
static const float step = 1.0F / 8192;
enum { EFFECT_BYTES = 6 };

/* Gains are capped, so that one function that became five times as fast does not outweigh the other
 * neighbours. */
static const float most_gain = 0.4F;
/* To be chosen, an option must gain `least_gain` plus `gain_per_growth` times its growth. */
static const float least_gain = 0.008F, gain_per_growth = 0.03F;
/* A smaller gain or loss is no difference. */
static const double noticeable = 0.005;

static void pack_steps(struct text *out, float value)
{
    const float steps = value / step + (value < 0 ? -0.5F : 0.5F);
    const float most = steps < INT16_MAX ? steps : INT16_MAX;
    pack_number(out, (uint16_t)(int16_t)(most > INT16_MIN ? most : INT16_MIN), 2);
}

static float read_steps(const uint8_t *bytes)
{
    return step * (float)(int16_t)(bytes[0] | bytes[1] << 8);
}

/* An option that has left the allow-list has no column. */
static void find_columns(struct knn_index *knn)
{
    for (size_t i = 0; i < knn->options.count && i < UINT16_MAX; i++) {
        const char *const spelling = knn->options.items[i];
        size_t knob;
        size_t choice;
        if (knob_find(spelling, strlen(spelling), &knob, &choice))
            knn->columns[knob][choice] = (uint16_t)(i + 1);
    }
}

/* In a function that nothing helps, the good solutions are only the lucky ones. So its `good`
 * values are scaled by the best gain that any option brought it. */
static void pack_effects(struct text *out, enum family family, const effect_table *effects)
{
    float best_gain = 0;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t choice = 0; choice < KNOB_MOST_OPTIONS; choice++)
            best_gain = (*effects)[knob][choice].gain > best_gain ? (*effects)[knob][choice].gain
                                                                  : best_gain;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < knob_learnt_options(knob, family); choice++) {
            const struct effect *const effect = &(*effects)[knob][choice];
            pack_steps(out, effect->good * (best_gain < most_gain ? best_gain / most_gain : 1));
            pack_steps(out, effect->gain < most_gain ? effect->gain : most_gain);
            pack_steps(out, effect->growth);
        }
    }
}

struct knn_index knn_index_make(enum family family, struct strings names,
                                const struct feature_vector *feature_vectors,
                                const effect_table *const *effects)
{
    struct knn_index knn = {.names = names, .feature_vectors = feature_vectors};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t choice = 0; choice < knob_learnt_options(knob, family); choice++)
            strings_add(&knn.options, knobs[knob].options[choice]);
    find_columns(&knn);
    struct text packed = {0};
    for (size_t i = 0; i < names.count; i++)
        pack_effects(&packed, family, effects[i]);
    knn.effects = (const uint8_t *)packed.data;
    return knn;
}

struct effect neighbour_effect(const struct knn_index *knn, size_t index, size_t knob,
                               size_t choice)
{
    const size_t column = knn->columns[knob][choice];
    if (column == 0)
        return (struct effect){0};
    const uint8_t *const at =
        knn->effects + (index * knn->options.count + column - 1) * EFFECT_BYTES;
    return (struct effect){read_steps(at), read_steps(at + 2), read_steps(at + 4)};
}

struct knn_result knn_search(const struct knn_index *knn,
                             const struct feature_vector *feature_vector,
                             const bool known[GROUP_COUNT])
{
    struct neighbour found[NEIGHBOURS];
    struct nearest nearest = {found, 0, NEIGHBOURS};
    for (size_t i = 0; i < knn->names.count; i++)
        nearest_offer(&nearest, i,
                      feature_distance(feature_vector, &knn->feature_vectors[i], known));
    struct knn_result near = {.count = nearest.count};
    double total = 0;
    for (size_t i = 0; i < near.count; i++) {
        near.indexes[i] = found[i].index;
        total += near.weights[i] = 1 / (1.0 + found[i].distance);
    }
    for (size_t i = 0; i < near.count; i++)
        near.weights[i] /= total;
    return near;
}

struct effect knn_effect(const struct knn_index *knn, const struct knn_result *near, size_t knob,
                         size_t choice)
{
    struct effect mixed = {0};
    for (size_t i = 0; knn->columns[knob][choice] && i < near->count; i++) {
        const struct effect effect = neighbour_effect(knn, near->indexes[i], knob, choice);
        mixed.good += (float)near->weights[i] * effect.good;
        mixed.gain += (float)near->weights[i] * effect.gain;
        mixed.growth += (float)near->weights[i] * effect.growth;
    }
    return mixed;
}

struct effect knn_mode(const struct knn_index *knn, const struct knn_result *near,
                       struct choices *choices)
{
    struct effect sum = {0};
    *choices = (struct choices){0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        struct effect best = {0};
        for (size_t choice = 0; choice < KNOB_MOST_OPTIONS; choice++) {
            const struct effect mixed = knn_effect(knn, near, knob, choice);
            const float growth = mixed.growth > 0 ? mixed.growth : 0;
            if (mixed.good > best.good && mixed.gain > least_gain + gain_per_growth * growth) {
                best = mixed;
                choices->of[knob] = (uint8_t)(choice + 1);
            }
        }
        sum.gain += best.gain;
        sum.growth += best.growth;
    }
    return sum;
}

double knn_confidence(const struct knn_index *knn, const struct knn_result *near,
                      const struct choices *choices)
{
    double gains[NEIGHBOURS] = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t i = 0; choices->of[knob] && i < near->count; i++)
            gains[i] += neighbour_effect(knn, near->indexes[i], knob, choices->of[knob] - 1U).gain;
    /* As a prior, count one average neighbour as helped and one as hurt. */
    double helped = 1.0 / NEIGHBOURS;
    double hurt = helped;
    for (size_t i = 0; i < near->count; i++) {
        helped += gains[i] > noticeable ? near->weights[i] : 0;
        hurt += gains[i] < -noticeable ? near->weights[i] : 0;
    }
    return helped / (helped + hurt);
}

void knn_index_pack(struct text *out, const struct knn_index *knn)
{
    pack_strings(out, &knn->options);
    pack_strings(out, &knn->names);
    text_append(out, knn->feature_vectors, knn->names.count * sizeof *knn->feature_vectors);
    text_append(out, knn->effects, knn->names.count * knn->options.count * EFFECT_BYTES);
}

void knn_index_unpack(struct unpacker *in, const struct feature_layout *layout,
                      struct knn_index *knn)
{
    knn->options = unpack_strings(in);
    knn->names = unpack_strings(in);
    knn->feature_vectors = feature_vectors_unpack(in, layout, knn->names.count);
    knn->effects = unpack_bytes(in, knn->names.count * knn->options.count * EFFECT_BYTES);
    find_columns(knn);
}
