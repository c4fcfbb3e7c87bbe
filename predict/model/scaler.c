#include "predict/model/scaler.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

double portable_log(double x)
{
    int exponent;
    const double fraction = frexp(x, &exponent);
    /* log(f) = 2 atanh(z), and |z| is at most a third. */
    const double z = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (int n = 21; n > 0; n -= 2)
        sum = sum * z * z + 1.0 / n;
    return 2 * z * sum + exponent * M_LN2;
}

double portable_exp(double x)
{
    const double most = 200;
    x = x > most ? most : x;
    x = x < -most ? -most : x;
    const int exponent = (int)(x / M_LN2);
    const double rest = x - exponent * M_LN2;
    double sum = 1;
    for (int n = 13; n > 0; n--)
        sum = 1 + sum * rest * (1.0 / n);
    return ldexp(sum, exponent);
}

float feature_unscaled(const struct features *features, enum feature feature)
{
    const double value = features->of[feature];
    if (value == 0)
        return 0;
    switch (feature_table[feature].scale) {
    case SCALE_RELATIVE:
        return (float)sqrt(value /
                           (1.0 + features->of[feature_groups[feature_group_of(feature)].extent]));
    case SCALE_HUNDREDTHS:
        return (float)portable_log(1 + value / 100);
    case SCALE_ABSOLUTE:
        break;
    }
    return (float)portable_log(1 + value);
}

struct feature_vector scaler_transform(const struct scaler *scaler, const struct features *features)
{
    struct feature_vector feature_vector;
    for (enum feature i = 0; i < FEATURE_COUNT; i++) {
        float at = (feature_unscaled(features, i) - scaler->centre[i]) * scaler->scale[i];
        at = at < INT8_MAX ? at : INT8_MAX;
        feature_vector.at[i] = (int8_t)(at > -INT8_MAX ? at : -INT8_MAX);
    }
    return feature_vector;
}

/* Inlined with constant bounds, so that the compiler vectorises it. */
static inline uint32_t squares(const struct feature_vector *a, const struct feature_vector *b,
                               int first, int end)
{
    int32_t sum = 0;
    for (int i = first; i < end; i++) {
        const int16_t difference = (int16_t)(a->at[i] - b->at[i]);
        sum += difference * difference;
    }
    return (uint32_t)sum;
}

uint32_t feature_distance(const struct feature_vector *a, const struct feature_vector *b,
                          const bool known[GROUP_COUNT])
{
    if (known[GROUP_SOURCE] && known[GROUP_ELF] && known[GROUP_IR])
        return squares(a, b, 0, FEATURE_COUNT);
    return (known[GROUP_SOURCE] ? squares(a, b, SOURCE_TOKENS, ELF_SIZE) : 0) +
           (known[GROUP_ELF] ? squares(a, b, ELF_SIZE, IR_BLOCKS) : 0) +
           (known[GROUP_IR] ? squares(a, b, IR_BLOCKS, FEATURE_COUNT) : 0);
}

void scaler_pack(struct text *out, const struct scaler *scaler)
{
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        pack_number(out, feature_groups[group].end - feature_groups[group].first, 4);
        for (enum feature i = feature_groups[group].first; i < feature_groups[group].end; i++) {
            pack_float(out, scaler->centre[i]);
            pack_float(out, scaler->scale[i]);
        }
    }
}

struct feature_layout scaler_unpack(struct unpacker *in, struct scaler *scaler)
{
    struct feature_layout layout = {0};
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        const size_t first = feature_groups[group].first;
        const size_t known = unpack_count(in, 8);
        in->failed |= known > feature_groups[group].end - first;
        layout.width += layout.known[group] = in->failed ? 0 : known;
        for (size_t i = 0; i < layout.known[group]; i++) {
            scaler->centre[first + i] = unpack_finite(in);
            scaler->scale[first + i] = unpack_finite(in);
        }
    }
    in->failed |= layout.width == 0;
    return layout;
}

const struct feature_vector *
feature_vectors_unpack(struct unpacker *in, const struct feature_layout *layout, size_t count)
{
    const char *bytes = unpack_bytes(in, count * layout->width);
    if (!bytes || layout->width == FEATURE_COUNT)
        return (const struct feature_vector *)bytes;
    struct feature_vector *const feature_vectors = arena_alloc(count, sizeof *feature_vectors);
    for (size_t i = 0; i < count; i++) {
        for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
            memcpy(&feature_vectors[i].at[feature_groups[group].first], bytes,
                   layout->known[group]);
            bytes += layout->known[group];
        }
    }
    return feature_vectors;
}

enum feature feature_unpack(struct unpacker *in, const struct feature_layout *layout)
{
    size_t position = (size_t)unpack_number(in, 2);
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        if (position < layout->known[group])
            return (enum feature)(feature_groups[group].first + position);
        position -= layout->known[group];
    }
    in->failed = true;
    return 0;
}
