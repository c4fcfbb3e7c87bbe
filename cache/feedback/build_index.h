/* The index of the build and rebuild records in the feedback database. For each it has the key, the
 * size, when it was last used, and hashes of its functions' names: a few per cent of the record.
 * It can always be made again from the database. Whoever uses it holds the lock of
 * cache/feedback/feedback.c.
 */
#ifndef MLCC_CACHE_FEEDBACK_BUILD_INDEX_H
#define MLCC_CACHE_FEEDBACK_BUILD_INDEX_H

#include "cache/feedback/record_stream.h"
#include "cache/store.h"

struct build_index {
    struct store store;

    /* Private. */
    struct build_index_header {
        struct hash signature;
        uint64_t last_use; /* counts the records that have been added */
    } header;
    struct hash *reused; /* the keys of builds that a queued rebuild repeats */
    size_t reused_count;
};

/* Opens the index in the feedback store's folder. `may_wait` is as in `struct store`. */
struct build_index build_index_open(const char *feedback_directory, bool may_wait);

/* Whether the index is undamaged and was last committed with this signature. The caller makes the
 * signature from the database's files, so any write that the index has missed changes it. */
bool build_index_is_current(const struct build_index *index, struct hash signature);

/* Queues a record as the most recently used, unless it is a measurement. A rebuild also counts as a
 * use of the build that it repeats. */
void build_index_add(struct build_index *index, const struct record *record, size_t length);
void build_index_remove(struct build_index *index, struct hash key);
/* Writes what is queued, and then the signature. A damaged index is deleted. */
bool build_index_commit(struct build_index *index, struct hash signature);

/* Brings the index up to date with the records in `database`, and commits it with `signature`.
 * Records that were not in the index count as the least recently used. */
bool build_index_refresh(struct build_index *index, struct store *database, struct hash signature);

/* The two functions below append keys to such an array in the arena, and fail if the index cannot
 * be read. */
struct record_keys {
    struct hash *items;
    size_t count;
};

/* The builds that may have a function with one of these names. A few others may be among them. */
bool build_index_find(struct build_index *index, const struct strings *names,
                      struct record_keys *found);
/* The records that must go for the rest to fit in `limit` bytes, least recently used first. */
bool build_index_excess(struct build_index *index, uint64_t limit, struct record_keys *excess);

#endif
