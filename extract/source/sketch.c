#include "extract/source/sketch.h"

#include "base/hash.h"

enum { BITS = 64, LANES = 8 };

uint64_t sketch_of(const struct definition *definition)
{
    size_t ones[BITS] = {0};
    uint64_t recent[3] = {0};
    for (size_t next = definition->body; next < definition->count;) {
        /* Each byte of a lane counts one bit, for as many tokens as it can hold. */
        uint64_t lanes[LANES] = {0};
        for (int left = UINT8_MAX; left > 0 && next < definition->count; left--, next++) {
            const struct token *const token = &definition->tokens[next];
            recent[0] = recent[1];
            recent[1] = recent[2];
            recent[2] = hash_bytes(token->start, token->length).low;
            const uint64_t hash = hash_bytes(recent, sizeof recent).low;
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] += hash >> lane & UINT64_C(0x0101010101010101);
        }
        for (int bit = 0; bit < BITS; bit++)
            ones[bit] += lanes[bit % LANES] >> (bit - bit % LANES) & UINT8_MAX;
    }
    uint64_t sketch = 0;
    for (int bit = 0; bit < BITS; bit++)
        sketch |= (uint64_t)(2 * ones[bit] > definition->count - definition->body) << bit;
    return sketch;
}
