/* The feedback database: two synced LMDB databases with the same records, so that damage to one
 * loses nothing, and an index of the build records among them. Whoever changes them holds the lock
 * of cache/feedback.c. */
#ifndef MLCC_CACHE_FEEDBACK_DB_H
#define MLCC_CACHE_FEEDBACK_DB_H

#include "cache/build_index.h"
#include "cache/record_set.h"

/* Starts the name of a damaged file whose intact records have been taken out. */
#define VAULT_DAMAGED_PREFIX "damaged-"

enum { VAULT_COPIES = 2 };

struct vault {
    const char *directory;
    bool patient;         /* as for a store */
    bool on_network;      /* LMDB is then only read, in case an earlier version left it there */
    uint64_t build_limit; /* the most bytes that build and rebuild records may add up to */
    struct store copies[VAULT_COPIES];
};

struct vault vault_at(const char *directory, bool patient);

/* Adds the intact records in an open file, which `name` stands for in `problems`. */
bool vault_add(struct vault *vault, int fd, const char *name, struct strings *problems);

/* Removes the least recently used build and rebuild records, until the rest are within the limit.
 * A vault that is not patient removes only a few thousand at a time. */
void vault_trim(struct vault *vault);

/* Reads both copies through. True if they are sound and the same. */
bool vault_verify(struct vault *vault);
/* After a vault_verify() that failed: adds every record that either copy still has to `set`. */
void vault_salvage(struct vault *vault, struct record_set *set, struct strings *problems);
/* After that: sets the damaged files aside, and makes both copies hold all of `set`. */
bool vault_mend(struct vault *vault, const struct record_set *set);

/* Whether the index has every build, and nothing else has written the files since it was made. */
bool vault_is_indexed(const struct vault *vault);
/* Indexes what is not indexed yet. For a vault that has just been verified or mended. */
void vault_index(struct vault *vault);

/* Hands every record of a verified vault to `reader`. */
bool vault_stream(struct vault *vault, record_reader *reader, void *context);
/* The same for the builds in an indexed vault that may have a function with one of these names.
 * Fails, perhaps after it has handed over some, if it meets damage. */
bool vault_find_builds(struct vault *vault, const struct strings *names, record_reader *reader,
                       void *context);

#endif
