/* A seeded stream of random numbers, so that a search can be replayed. Any hash serves as the seed,
 * and each call advances it. */
#ifndef MLCC_BASE_RNG_H
#define MLCC_BASE_RNG_H

#include "base/hash.h"

#include <math.h>

/* Strictly between 0 and 1. */
static inline double rng_uniform(struct hash *state)
{
    hash_add_number(state, 1);
    return ((double)(state->low >> 12) + 0.5) * 0x1p-52;
}

/* A whole number from 0 to `limit` - 1. */
static inline size_t rng_below(struct hash *state, size_t limit)
{
    return (size_t)(rng_uniform(state) * (double)limit);
}

/* From the standard normal distribution. */
static inline double rng_normal(struct hash *state)
{
    const double radius = sqrt(-2 * log(rng_uniform(state)));
    return radius * cos(2 * M_PI * rng_uniform(state));
}

#endif
