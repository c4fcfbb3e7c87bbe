/* The decision cache. All of it can be worked out again, so a damaged or full one is set aside
 * and each format has its own folder. */
#ifndef MLCC_CACHE_CACHE_H
#define MLCC_CACHE_CACHE_H

#include "base/settings.h"
#include "cache/record.h"
#include "cache/store.h"

enum { CACHE_VERSION = 1 };

enum cache_table {
    TABLE_COMPILER, /* what a compiler is, and whether the plugin loads into it */
    TABLE_UNIT,     /* a unit's headers and decisions */
    TABLE_FUNCTION, /* the model's decision for a function */
    TABLE_BUILD,    /* a unit's build record, under the unit's key */
    TABLE_LATEST,   /* from a source's or object's path to the key of its latest compile */
};

struct store cache_store(const struct settings *settings);
struct hash cache_key(enum cache_table table, struct hash subject);

/* Commits what is pending and closes the store, setting it aside if it proved damaged. */
void cache_flush(struct store *cache);
/* Where the last damaged cache is kept for inspection, or NULL if there is no cache folder. */
const char *cache_set_aside_path(const struct store *cache);

/* Makes `unit` the latest compile of an absolute path. Writes only if that is news. */
void cache_note_latest(struct store *cache, const char *path, struct hash unit);
/* The build record of the latest compile that read or wrote an absolute path. */
bool cache_find_latest(struct store *cache, const char *path, struct record *record);

#endif
