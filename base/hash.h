/* 128-bit content hashes (xxHash's XXH3). They detect change and damage, not forgery. */
#ifndef MLCC_BASE_HASH_H
#define MLCC_BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash {
    uint64_t low, high;
};

struct hash hash_bytes(const void *bytes, size_t length);

/* Each of these folds one more field into `hash`. Order and field boundaries matter. */
void hash_add(struct hash *hash, struct hash more);
void hash_add_bytes(struct hash *hash, const void *bytes, size_t length);
void hash_add_string(struct hash *hash, const char *string); /* NULL counts as "" */
void hash_add_number(struct hash *hash, uint64_t number);

bool hash_equal(struct hash a, struct hash b);
/* 32 hexadecimal digits. */
char *hash_to_string(struct hash hash);

#endif
