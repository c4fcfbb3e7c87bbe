/* Random choices for the programs that write programs. A seed gives the same ones on every machine.
 * C leaves the order of arguments open, so no statement may make two. */
#ifndef MLCC_TESTS_HELPERS_CHANCE_H
#define MLCC_TESTS_HELPERS_CHANCE_H

#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(...)                                                                                  \
    pick((const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))

static uint64_t state; /* starts as the seed */

/* SplitMix64. */
static inline unsigned below(size_t limit)
{
    uint64_t mixed = state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return (unsigned)((mixed ^ mixed >> 31) % limit);
}

static inline const char *pick(const char *const *choices, size_t count)
{
    return choices[below(count)];
}

#endif
