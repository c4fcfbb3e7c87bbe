/* The feedback database: two synced LMDB databases with the same records, so that damage to one
 * loses nothing, and an index of the build records among them. Whoever changes them holds the lock
 * of cache/feedback/feedback.c. */
#ifndef MLCC_CACHE_FEEDBACK_FEEDBACK_DB_H
#define MLCC_CACHE_FEEDBACK_FEEDBACK_DB_H

#include "cache/feedback/build_index.h"
#include "cache/feedback/record_set.h"

/* Starts the name of a damaged file whose intact records have been taken out. */
#define FEEDBACK_DB_DAMAGED_PREFIX "damaged-"

enum { FEEDBACK_DB_COPIES = 2 };

struct feedback_db {
    const char *directory;
    bool may_wait;        /* as in `struct store` */
    bool on_network;      /* LMDB is then only read, in case an earlier version left it there */
    uint64_t build_limit; /* the most bytes that build and rebuild records may add up to */
    struct store copies[FEEDBACK_DB_COPIES];
};

/* The database in a folder. Nothing is opened until it is used. */
struct feedback_db feedback_db_at(const char *directory, bool may_wait);

/* Adds the intact records in an open file, which `name` stands for in `problems`. */
bool feedback_db_add(struct feedback_db *feedback_db, int fd, const char *name,
                     struct strings *problems);

/* Removes the least recently used build and rebuild records, until the rest are within the limit.
 * Without `may_wait`, it removes only a few thousand at a time. */
void feedback_db_trim(struct feedback_db *feedback_db);

/* Reads both copies to the end. True if they are undamaged and hold the same records. */
bool feedback_db_verify(struct feedback_db *feedback_db);
/* After a feedback_db_verify() that failed: adds every record that either copy still has to `set`.
 */
void feedback_db_salvage(struct feedback_db *feedback_db, struct record_set *set,
                         struct strings *problems);
/* After feedback_db_salvage(): sets the damaged files aside, and makes both copies hold all of
 * `set`. */
bool feedback_db_repair(struct feedback_db *feedback_db, const struct record_set *set);

/* Whether the index has every build, and nothing else has written the files since it was made. */
bool feedback_db_is_indexed(const struct feedback_db *feedback_db);
/* Indexes what is not indexed yet. Call it only when the database has just been verified or
 * repaired. */
void feedback_db_index(struct feedback_db *feedback_db);

/* Hands every record of a verified database to `reader`. */
bool feedback_db_stream(struct feedback_db *feedback_db, record_reader *reader, void *context);
/* Hands to `reader` the builds in an indexed database that may have a function with one of these
 * names. Fails, perhaps after it has handed over some, if it meets damage. */
bool feedback_db_find_builds(struct feedback_db *feedback_db, const struct strings *names,
                             record_reader *reader, void *context);

#endif
