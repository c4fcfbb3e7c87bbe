/* Where feedback rests: two synced LMDB databases with the same records, so that damage to one
 * loses nothing. Whoever changes them holds the lock of cache/feedback.c. */
#ifndef MLCC_CACHE_VAULT_H
#define MLCC_CACHE_VAULT_H

#include "cache/store.h"

/* Starts the name of a damaged file whose intact records have been taken out. */
#define VAULT_DAMAGED_PREFIX "damaged-"

enum { VAULT_COPIES = 2 };

struct vault {
    const char *directory;
    struct store copies[VAULT_COPIES];
};

/* Whole records, as record_write() made them. */
struct holdings {
    struct text *records;
    size_t count;
};

/* `patient` is as for a store. */
struct vault vault_at(const char *directory, bool patient);

/* Adds the intact records among `contents`, which `name` stands for in `problems`. */
bool vault_add(struct vault *vault, const struct text *contents, const char *name,
               struct strings *problems);

/* Reads every record that either copy still has. True if both are sound and the same. */
bool vault_read(struct vault *vault, struct holdings *holdings, struct strings *problems);
/* After a vault_read() that failed: sets the damaged files aside, and makes both copies whole. */
bool vault_mend(struct vault *vault, const struct holdings *holdings);

#endif
