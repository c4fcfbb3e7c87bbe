#include "predict/plan/name_filter.h"

#include "base/arena.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { PROBES = 4, BITS_PER_DIGIT = 4, LEAST_DIGITS = 4 };

static const char digits[] = "0123456789abcdef";

const char *name_filter_key(const char *name)
{
    return string_slice(hash_to_string(hash_bytes(name, strlen(name))), 16);
}

static size_t bit_of(const char *key, uint64_t probe, size_t length)
{
    struct hash hash = {0};
    hash_add_string(&hash, key);
    hash_add_number(&hash, probe);
    return (size_t)(hash.low % (length * BITS_PER_DIGIT));
}

const char *name_filter_make(const struct strings *keys)
{
    const size_t length = 2 * keys->count < LEAST_DIGITS ? LEAST_DIGITS : 2 * keys->count;
    unsigned char *const values = arena_alloc(length, 1);
    for (size_t i = 0; i < keys->count * PROBES; i++) {
        const size_t bit = bit_of(keys->items[i / PROBES], i % PROBES, length);
        values[bit / BITS_PER_DIGIT] |= (unsigned char)(1U << bit % BITS_PER_DIGIT);
    }
    char *const filter = arena_alloc(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        filter[i] = digits[values[i]];
    return filter;
}

bool name_filter_has(const char *filter, const char *name)
{
    const char *const key = name_filter_key(name);
    const size_t length = strlen(filter);
    bool all = length > 0;
    for (uint64_t probe = 0; all && probe < PROBES; probe++) {
        const size_t bit = bit_of(key, probe, length);
        const char digit[] = {filter[bit / BITS_PER_DIGIT], '\0'};
        all = strtoul(digit, NULL, 16) >> bit % BITS_PER_DIGIT & 1;
    }
    return all;
}
