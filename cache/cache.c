#include "cache/cache.h"

#include "base/file.h"
#include "base/path.h"

#include <stdio.h>
#include <string.h>

struct store cache_store(const struct settings *settings)
{
    const char *const parent = settings_cache_directory(settings);
    return (struct store){
        .directory =
            parent ? path_join(parent, string_format("decisions-v%d", CACHE_VERSION)) : NULL,
        .version = CACHE_VERSION,
        .size_limit = (size_t)1 << 30,
        .disposable = true,
    };
}

struct hash cache_key(enum cache_table table, struct hash subject)
{
    hash_add_number(&subject, table);
    return subject;
}

const char *cache_set_aside_path(const struct store *cache)
{
    return cache->directory ? string_format("%s.set-aside", cache->directory) : NULL;
}

void cache_flush(struct store *cache)
{
    store_commit(cache);
    store_close(cache);
    if (cache->health == STORE_DAMAGED || cache->health == STORE_NEWER) {
        const char *const aside = cache_set_aside_path(cache);
        if (directory_remove(aside))
            rename(cache->directory, aside);
        cache->health = STORE_UNAVAILABLE;
    }
}

static struct hash latest_key(const char *path)
{
    return cache_key(TABLE_LATEST, hash_bytes(path, strlen(path)));
}

static bool find_latest_unit(struct store *cache, const char *path, struct hash *unit)
{
    struct text value = {0};
    if (!store_get(cache, latest_key(path), &value) || value.length != sizeof *unit)
        return false;
    memcpy(unit, value.data, sizeof *unit);
    return true;
}

void cache_note_latest(struct store *cache, const char *path, struct hash unit)
{
    struct hash known;
    if (find_latest_unit(cache, path, &known) && hash_equal(known, unit))
        return;
    struct text value = {0};
    text_append(&value, &unit, sizeof unit);
    store_put(cache, latest_key(path), value);
}

bool cache_find_latest(struct store *cache, const char *path, struct record *record)
{
    struct hash unit;
    struct text value = {0};
    return find_latest_unit(cache, path, &unit) &&
           store_get(cache, cache_key(TABLE_BUILD, unit), &value) &&
           record_parse(value.data, value.length, record);
}
