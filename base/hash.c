#include "base/hash.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

struct hash hash_bytes(const void *bytes, size_t length)
{
    const XXH128_hash_t digest = XXH3_128bits(bytes, length);
    return (struct hash){digest.low64, digest.high64};
}

void hash_add(struct hash *hash, struct hash more)
{
    const struct hash pair[] = {*hash, more};
    *hash = hash_bytes(pair, sizeof pair);
}

void hash_add_bytes(struct hash *hash, const void *bytes, size_t length)
{
    hash_add(hash, hash_bytes(bytes, length));
}

void hash_add_string(struct hash *hash, const char *string)
{
    hash_add_bytes(hash, string, string ? strlen(string) : 0);
}

void hash_add_number(struct hash *hash, uint64_t number)
{
    hash_add(hash, (struct hash){number, 0});
}

bool hash_equal(struct hash a, struct hash b)
{
    return a.low == b.low && a.high == b.high;
}

char *hash_to_string(struct hash hash)
{
    return string_format("%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}
