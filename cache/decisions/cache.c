#include "cache/decisions/cache.h"

#include "base/files/file.h"
#include "base/files/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Left for a generation's lock file and folder. */
enum { OVERHEAD_BYTES = 64 << 10 };

struct cache cache_of(const struct settings *settings, bool may_wait)
{
    const char *const parent = settings_cache_directory(settings);
    const uint64_t half = settings_bytes(settings, SETTING_CACHE_SIZE) / 2 - OVERHEAD_BYTES;
    const struct store recent = {
        .directory = parent ? path_join(parent, string_format("decisions-v%d%s", CACHE_VERSION,
                                                              STORE_NAME_SUFFIX))
                            : NULL,
        .version = CACHE_VERSION,
        .size_limit = half < SIZE_MAX / 8 ? (size_t)half : SIZE_MAX / 8,
        .disposable = true,
        .may_wait = may_wait,
    };
    struct cache cache = {.recent = recent, .older = recent};
    cache.older.directory = parent ? string_format("%s.older", recent.directory) : NULL;
    return cache;
}

struct hash cache_key(enum cache_table table, struct hash subject)
{
    hash_add_number(&subject, table);
    return subject;
}

static bool has_older(const struct cache *cache)
{
    const struct store *const older = &cache->older;
    return older->directory && (older->environment || file_is_regular(store_data_path(older)));
}

bool cache_get(struct cache *cache, struct hash key, struct text *out)
{
    if (store_get(&cache->recent, key, out))
        return true;
    struct text value = {0};
    cache->lacks_older = cache->lacks_older || !has_older(cache);
    if (cache->recent.health != STORE_USABLE || cache->lacks_older ||
        !store_get(&cache->older, key, &value))
        return false;
    text_append(out, value.data, value.length);
    cache_put(cache, key, value);
    cache->renewed = true;
    return true;
}

void cache_put(struct cache *cache, struct hash key, struct text value)
{
    store_put(&cache->recent, key, value);
}

void cache_close(struct cache *cache)
{
    store_close(&cache->recent);
    store_close(&cache->older);
    cache->lacks_older = false;
}

const char *cache_set_aside_path(const struct cache *cache)
{
    return cache->recent.directory ? string_format("%s.set-aside", cache->recent.directory) : NULL;
}

/* Moves the recent generation to `path`. Only one such folder is kept, so the limit holds. */
static void move_recent_to(const struct cache *cache, const char *path)
{
    const struct store *const recent = &cache->recent;
    if (!directory_remove(cache->older.directory) || !directory_remove(cache_set_aside_path(cache)))
        return;
    if (file_size(store_data_path(recent)) > recent->size_limit)
        directory_remove(recent->directory); /* the limit has been lowered */
    else
        rename(recent->directory, path);
}

/* Many compiles may find it full at once. The first makes it the older generation, and the rest
 * find a small one. */
static void evict(const struct cache *cache)
{
    const struct store *const recent = &cache->recent;
    const int lock = open(path_directory(recent->directory), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 &&
        file_size(store_data_path(recent)) > recent->size_limit / 4)
        move_recent_to(cache, cache->older.directory);
    close(lock);
}

bool cache_flush(struct cache *cache)
{
    struct store *const recent = &cache->recent;
    const size_t count = recent->pending_count;
    bool done = store_commit(recent);
    cache_close(cache);
    if (recent->health == STORE_FULL) {
        evict(cache);
        recent->health = STORE_USABLE;
        recent->pending_count = count;
        done = store_commit(recent);
        store_close(recent);
    }
    if (store_is_unreadable(recent)) {
        move_recent_to(cache, cache_set_aside_path(cache));
        recent->health = STORE_UNAVAILABLE; /* a second flush would delete what was set aside */
    } else if (store_is_unreadable(&cache->older)) {
        directory_remove(cache->older.directory);
    }
    return done && recent->health == STORE_USABLE;
}

static void count_entry(const char *bytes, size_t length, void *count)
{
    (void)bytes, (void)length;
    ++*(size_t *)count;
}

bool cache_count(struct cache *cache, size_t *entries, uint64_t *bytes)
{
    *entries = 0;
    if (!store_each(&cache->recent, count_entry, entries))
        return false;
    *bytes = file_size(store_data_path(&cache->recent)) + file_size(store_data_path(&cache->older));
    return !has_older(cache) || store_each(&cache->older, count_entry, entries);
}

bool cache_clear(const struct cache *cache)
{
    return !cache->recent.directory ||
           (directory_remove(cache->recent.directory) && directory_remove(cache->older.directory) &&
            directory_remove(cache_set_aside_path(cache)));
}

static struct hash latest_key(const char *path)
{
    return cache_key(TABLE_LATEST, hash_bytes(path, strlen(path)));
}

static bool find_latest_unit(struct cache *cache, const char *path, struct hash *unit)
{
    struct text value = {0};
    if (!cache_get(cache, latest_key(path), &value) || value.length != sizeof *unit)
        return false;
    memcpy(unit, value.data, sizeof *unit);
    return true;
}

void cache_note_latest(struct cache *cache, const char *path, struct hash unit)
{
    struct hash known;
    if (find_latest_unit(cache, path, &known) && hash_equal(known, unit))
        return;
    struct text value = {0};
    text_append(&value, &unit, sizeof unit);
    cache_put(cache, latest_key(path), value);
}

static bool find_record(struct cache *cache, struct hash key, enum record_kind kind,
                        struct record *record)
{
    struct text value = {0};
    return cache_get(cache, key, &value) && record_parse(value.data, value.length, record) &&
           record->kind == kind;
}

bool cache_find_latest(struct cache *cache, const char *path, struct build_record *build)
{
    struct hash unit;
    struct record record;
    if (!find_latest_unit(cache, path, &unit) ||
        !find_record(cache, cache_key(TABLE_BUILD, unit), RECORD_BUILD, &record))
        return false;
    *build = record.build;
    return true;
}

static struct hash link_key(const char *path)
{
    return cache_key(TABLE_LINK, hash_bytes(path, strlen(path)));
}

void cache_note_link(struct cache *cache, const struct link_record *link)
{
    struct text value = {0};
    record_write(&(const struct record){RECORD_LINK, .link = *link}, &value);
    cache_put(cache, link_key(link->output), value);
}

bool cache_find_link(struct cache *cache, const char *path, struct link_record *link)
{
    struct record record;
    if (!find_record(cache, link_key(path), RECORD_LINK, &record))
        return false;
    *link = record.link;
    return true;
}
