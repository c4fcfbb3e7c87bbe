/* The decision cache. All of it can be worked out again, so a damaged one is set aside and each
 * format has its own folder.
 *
 * It has two generations, each of at most half its size. When the recent one is full it becomes the
 * older one, and what was there is dropped. An entry found in the older one is copied to the recent
 * one. So what is in use stays, and a hit needs no write to say so. */
#ifndef MLCC_CACHE_DECISIONS_CACHE_H
#define MLCC_CACHE_DECISIONS_CACHE_H

#include "base/settings.h"
#include "cache/feedback/record.h"
#include "cache/store.h"

enum { CACHE_VERSION = 1 };

enum cache_table {
    TABLE_COMPILER,        /* what a compiler is, and whether the plugin loads into it */
    TABLE_UNIT,            /* a unit's headers and decisions */
    TABLE_FUNCTION,        /* the model's decision for a function */
    TABLE_BUILD,           /* a unit's build record, under the unit's key */
    TABLE_LATEST,          /* from a source's or object's path to the key of its latest compile */
    TABLE_LINK,            /* from an output's path to the record of its latest link */
    TABLE_LINK_PREDICTION, /* a plain link's features, and what the model makes of them */
};

struct cache {
    struct store recent, older;
    bool lacks_older; /* it did not exist at a lookup since the cache was last closed */
    bool renewed;     /* an entry was found in the older generation, and waits for cache_flush() */
};

/* The cache that the settings name. Nothing is opened until it is used. `may_wait` is as in `struct
 * store`. */
struct cache cache_of(const struct settings *settings, bool may_wait);
/* The key under which a table stores what it knows about `subject`. */
struct hash cache_key(enum cache_table table, struct hash subject);

/* As store_get(), store_put() and store_close(). A value that is put is not copied, and is written
 * only by cache_flush(). */
bool cache_get(struct cache *cache, struct hash key, struct text *out);
void cache_put(struct cache *cache, struct hash key, struct text value);
void cache_close(struct cache *cache);

/* Commits what is pending, evicting to make room, and closes. A damaged cache is set aside. Returns
 * whether the cache could be used. */
bool cache_flush(struct cache *cache);
/* Where the last damaged cache is kept for inspection, or NULL if there is no cache folder. */
const char *cache_set_aside_path(const struct cache *cache);

/* Reads every entry, and counts them and the bytes of the files. */
bool cache_count(struct cache *cache, size_t *entries, uint64_t *bytes);
/* Deletes both generations, and any damaged cache that was set aside. */
bool cache_clear(const struct cache *cache);

/* Queues a note that the latest compile to read or write the absolute `path` has the key `unit`.
 * Does nothing if the cache already says so. */
void cache_note_latest(struct cache *cache, const char *path, struct hash unit);
/* Fills in `build`, in the arena, with the record of the latest compile that read or wrote an
 * absolute path. False if there is none. */
bool cache_find_latest(struct cache *cache, const char *path, struct build_record *build);

/* Queues a link's record, and finds that of the latest link to write the absolute `path`. */
void cache_note_link(struct cache *cache, const struct link_record *link);
bool cache_find_link(struct cache *cache, const char *path, struct link_record *link);

#endif
