/* An LMDB database that can neither crash nor stall its user. The only module that knows LMDB.
 * It opens on first use; close it before starting a child. Failures set the last error. */
#ifndef MLCC_CACHE_STORE_H
#define MLCC_CACHE_STORE_H

#include "base/hash.h"
#include "base/text.h"

/* Ends a store's name. LMDB's files and locks differ with the size of a pointer. */
#define STORE_NAME_SUFFIX (sizeof(void *) == 8 ? "" : "-32bit")
#define STORE_DATA_FILE "data.mdb"

enum store_health {
    STORE_USABLE,
    STORE_UNAVAILABLE, /* no folder, no room, or another process is in the way */
    STORE_FULL,        /* a commit would take it past its limit */
    STORE_DAMAGED,
    STORE_NEWER, /* written in a format that this version does not know */
};

struct store_write {
    struct hash key;
    struct text value;
    bool removes;
};

struct store {
    /* Set by the owner. */
    const char *directory; /* NULL leaves the store unavailable */
    unsigned version;
    size_t size_limit;
    bool disposable; /* its contents can be made again, so writes are not synced */
    /* For use outside a build: waits long for other writers, and has no deadline. */
    bool may_wait;
    bool read_only; /* takes no lock, so it is only for a database that nobody writes */

    enum store_health health; /* once it is not usable, it stays so */

    /* Private. */
    struct MDB_env *environment;
    struct store_write *pending;
    size_t pending_count;
    size_t mapped_bytes; /* about how much of the file has been read into memory since it opened */
};

/* Appends the value that is stored under `key` to `out`. False if there is none, or the store is
 * not usable. A value that fails its checksum counts as missing. */
bool store_get(struct store *store, struct hash key, struct text *out);

/* store_put() and store_remove() only queue a write, and the value is not copied. store_commit()
 * empties the queue, and returns whether all of it was written. With `may_wait` it writes a few
 * hundred entries in each transaction, in order. Otherwise it writes all in one. */
void store_put(struct store *store, struct hash key, struct text value);
void store_remove(struct store *store, struct hash key);
bool store_commit(struct store *store);

/* Calls `visit` with every intact value, in the order of their keys. Fails if any was not. */
bool store_each(struct store *store, void (*visit)(const char *, size_t, void *), void *context);

/* Reads a store in the order of its keys, a few megabytes at a time. The store may be used, and
 * even written, between two steps. */
struct store_cursor {
    /* The current entry. Its bytes last until the next step. */
    struct hash key;
    const char *bytes;
    size_t length;

    /* Private. */
    struct store *store;
    struct store_position {
        struct hash last_key;
        bool started, finished, met_damage;
    } position;
    struct text buffer;
    size_t offset;
};

/* A cursor that stands before the first entry. Its buffer is in the arena. */
struct store_cursor store_cursor(struct store *store);
/* Steps to the next intact entry, and returns false if there is none. The store's health then says
 * whether all of it could be read. */
bool store_next(struct store_cursor *cursor);
/* Less than, equal to or greater than 0, by the order in which a cursor meets the two keys. */
int store_compare_keys(struct hash a, struct hash b);

/* Forgets the queued writes and their list, before the part of the arena that holds it is released.
 */
static inline void store_release_writes(struct store *store)
{
    store->pending = NULL;
    store->pending_count = 0;
}

/* Closes the files, and keeps queued writes. The next use opens them again. */
void store_close(struct store *store);

static inline bool store_is_unreadable(const struct store *store)
{
    return store->health == STORE_DAMAGED || store->health == STORE_NEWER;
}

const char *store_data_path(const struct store *store);
/* Moves the data file to `path`, so that the store is empty and usable again. The caller keeps
 * other writers out. */
bool store_move_data(struct store *store, const char *path);

#endif
