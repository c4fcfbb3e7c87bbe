/* Writes and reads binary fields, which are little-endian on every machine. Each pack function
 * appends to `out`, and the unpack function of the same name reads the value back. */
#ifndef MLCC_BASE_PACK_H
#define MLCC_BASE_PACK_H

#include "base/hash.h"
#include "base/text.h"

/* `width` is in bytes, up to 8. */
void pack_number(struct text *out, uint64_t number, size_t width);
void pack_float(struct text *out, float value);
void pack_hash(struct text *out, struct hash hash);
void pack_string(struct text *out, const char *string);
void pack_strings(struct text *out, const struct strings *list);

/* Reading past the end sets `failed` and yields zeros and empty strings, so check once, last. */
struct unpacker {
    const char *at;
    size_t left;
    bool failed;
};

/* These two point into the input. unpack_bytes() gives NULL on failure. */
const void *unpack_bytes(struct unpacker *in, size_t length);
const char *unpack_string(struct unpacker *in);
uint64_t unpack_number(struct unpacker *in, size_t width);
float unpack_float(struct unpacker *in);
/* Like unpack_float(), but fails on a NaN and on a magnitude above 1e9. */
float unpack_finite(struct unpacker *in);
/* A 4-byte count, and that many strings. */
struct strings unpack_strings(struct unpacker *in);
struct hash unpack_hash(struct unpacker *in);
/* Reads a 4-byte count of items that each take at least `least_size` bytes. Fails if that many
 * could not fit in the rest of the input, so the count is safe to allocate for. */
size_t unpack_count(struct unpacker *in, size_t least_size);

#endif
