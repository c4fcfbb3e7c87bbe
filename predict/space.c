#include "predict/space.h"

#include <math.h>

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

static enum feature_group group_of(enum feature feature)
{
    enum feature_group group = 0;
    while (feature >= feature_groups[group].end)
        group++;
    return group;
}

float space_reading(const struct features *features, enum feature feature)
{
    const double value = features->of[feature];
    switch (feature_table[feature].scale) {
    case SCALE_RELATIVE:
        return (float)sqrt(value / (1.0 + features->of[feature_groups[group_of(feature)].extent]));
    case SCALE_HUNDREDTHS:
        return (float)portable_log(1 + value / 100);
    case SCALE_ABSOLUTE:
        break;
    }
    return (float)portable_log(1 + value);
}

struct point space_place(const struct space *space, const struct features *features)
{
    struct point point;
    for (enum feature i = 0; i < FEATURE_COUNT; i++) {
        float at = (space_reading(features, i) - space->centre[i]) * space->scale[i];
        at = at < INT8_MAX ? at : INT8_MAX;
        point.at[i] = (int8_t)(at > -INT8_MAX ? at : -INT8_MAX);
    }
    return point;
}

/* Inlined with constant bounds, so that the compiler vectorises it. */
static inline uint32_t squares(const struct point *a, const struct point *b, int first, int end)
{
    int32_t sum = 0;
    for (int i = first; i < end; i++) {
        const int16_t difference = (int16_t)(a->at[i] - b->at[i]);
        sum += difference * difference;
    }
    return (uint32_t)sum;
}

uint32_t space_distance(const struct point *a, const struct point *b, const bool known[GROUP_COUNT])
{
    return (known[GROUP_SOURCE] ? squares(a, b, SOURCE_TOKENS, ELF_SIZE) : 0) +
           (known[GROUP_ELF] ? squares(a, b, ELF_SIZE, IR_BLOCKS) : 0) +
           (known[GROUP_IR] ? squares(a, b, IR_BLOCKS, FEATURE_COUNT) : 0);
}
