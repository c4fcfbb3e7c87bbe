/* An entry has its record's key. Its value is a summary, and then a 32-bit hash of the name of each
 * function. A search reads all entries, which is fast because they are so small, and adding a
 * record writes just one. */
#include "cache/feedback/build_index.h"

#include "base/arena.h"
#include "base/files/file.h"

#include <stdlib.h>
#include <string.h>

enum { INDEX_VERSION = 1, REFRESH_STEP_BYTES = 4 << 20 };

static const struct hash header_key = {0};

struct summary {
    uint64_t last_use;
    uint64_t length;
    uint64_t checksum; /* of the record, to notice that it has been replaced */
};

static struct text text_of(const void *bytes, size_t length)
{
    struct text text = {0};
    text_append(&text, bytes, length);
    return text;
}

struct build_index build_index_open(const char *feedback_directory, bool may_wait)
{
    struct build_index index = {
        .store = {
            .directory = string_format("%s/index-v%d", feedback_directory, INDEX_VERSION),
            .version = INDEX_VERSION,
            .size_limit = (size_t)1 << (sizeof(size_t) > 4 ? 32 : 27),
            .may_wait = may_wait,
        }};
    struct text value = {0};
    if (store_get(&index.store, header_key, &value) && value.length == sizeof index.header)
        memcpy(&index.header, value.data, value.length);
    store_close(&index.store);
    return index;
}

bool build_index_is_current(const struct build_index *index, struct hash signature)
{
    return index->store.health == STORE_USABLE && hash_equal(index->header.signature, signature);
}

static uint32_t name_hash(const char *name)
{
    return (uint32_t)hash_bytes(name, strlen(name)).low;
}

static void queue_entry(struct build_index *index, const struct record *record, size_t length,
                        uint64_t last_use)
{
    const struct summary summary = {last_use, length, record->checksum.low};
    struct text value = text_of(&summary, sizeof summary);
    for (size_t i = 0; record->kind == RECORD_BUILD && i < record->build.count; i++) {
        const uint32_t hash = name_hash(record->build.functions[i].name);
        text_append(&value, &hash, sizeof hash);
    }
    store_put(&index->store, record_key(record), value);
}

void build_index_add(struct build_index *index, const struct record *record, size_t length)
{
    if (record_is_of_compile(record))
        queue_entry(index, record, length, ++index->header.last_use);
    if (record->kind == RECORD_REBUILD)
        *ARENA_PUSH(index->reused, index->reused_count) =
            record_key(&(const struct record){.kind = RECORD_BUILD, .id = record->id});
}

void build_index_remove(struct build_index *index, struct hash key)
{
    store_remove(&index->store, key);
}

static void queue_reuse(struct build_index *index, struct hash key)
{
    struct text value = {0};
    if (!store_get(&index->store, key, &value) || value.length < sizeof(struct summary))
        return;
    memcpy(value.data + offsetof(struct summary, last_use), &index->header.last_use,
           sizeof index->header.last_use);
    store_put(&index->store, key, value);
}

static void delete_if_unreadable(struct build_index *index)
{
    store_close(&index->store);
    if (!store_is_unreadable(&index->store))
        return;
    directory_remove(index->store.directory);
    index->store.health = STORE_USABLE;
    index->header = (struct build_index_header){0};
}

bool build_index_commit(struct build_index *index, struct hash signature)
{
    /* A build may be in the same queue as its rebuild. */
    bool done = index->reused_count == 0 || store_commit(&index->store);
    for (size_t i = 0; done && i < index->reused_count; i++)
        queue_reuse(index, index->reused[i]);
    index->header.signature = signature;
    if (done) {
        store_put(&index->store, header_key, text_of(&index->header, sizeof index->header));
        done = store_commit(&index->store);
    }
    if (!done)
        index->header.signature = (struct hash){0};
    store_release_writes(&index->store);
    index->reused = NULL;
    index->reused_count = 0;
    delete_if_unreadable(index);
    return done;
}

/* Steps to the next entry that stands for a record. */
static bool next_entry(struct store_cursor *cursor, struct summary *summary)
{
    while (store_next(cursor)) {
        if (!hash_equal(cursor->key, header_key) && cursor->length >= sizeof *summary) {
            memcpy(summary, cursor->bytes, sizeof *summary);
            return true;
        }
    }
    return false;
}

/* Reads the database and the index side by side, since both are in the order of the same keys. */
struct refresh {
    struct build_index *index;
    struct store_cursor records, entries;
    struct summary summary;
    bool has_record, has_entry;
};

static bool refresh_record(const struct record *record, const char *bytes, size_t length,
                           void *context)
{
    (void)bytes;
    const struct refresh *const refresh = context;
    const bool known = refresh->has_entry && hash_equal(refresh->entries.key, refresh->records.key);
    if (!record_is_of_compile(record) ||
        (known && refresh->summary.checksum == record->checksum.low))
        return false;
    queue_entry(refresh->index, record, length, known ? refresh->summary.last_use : 0);
    return true;
}

static void refresh_step(struct refresh *refresh)
{
    int order = refresh->has_record ? -1 : 1;
    if (refresh->has_record && refresh->has_entry)
        order = store_compare_keys(refresh->records.key, refresh->entries.key);
    if (order > 0) {
        build_index_remove(refresh->index, refresh->entries.key);
    } else {
        record_deliver(refresh->records.bytes, refresh->records.length, refresh_record, refresh);
        refresh->has_record = store_next(&refresh->records);
    }
    if (order >= 0)
        refresh->has_entry = next_entry(&refresh->entries, &refresh->summary);
}

static bool refresh_once(struct build_index *index, struct store *database, struct hash signature)
{
    struct refresh refresh = {
        .index = index, .records = store_cursor(database), .entries = store_cursor(&index->store)};
    refresh.has_record = store_next(&refresh.records);
    refresh.has_entry = next_entry(&refresh.entries, &refresh.summary);
    bool done = true;
    for (bool finished = false; done && !finished;) {
        const uint64_t mark = arena_mark();
        size_t bytes_read = 0;
        while ((refresh.has_record || refresh.has_entry) && bytes_read < REFRESH_STEP_BYTES) {
            bytes_read += refresh.has_record ? refresh.records.length : sizeof refresh.summary;
            refresh_step(&refresh);
        }
        finished = !refresh.has_record && !refresh.has_entry;
        done = database->health == STORE_USABLE;
        if (finished || index->store.pending_count > 0)
            done &= build_index_commit(index, done && finished ? signature : (struct hash){0});
        arena_release(mark);
    }
    return done;
}

bool build_index_refresh(struct build_index *index, struct store *database, struct hash signature)
{
    /* A first try that meets damage in the index deletes it, so a second starts from nothing. */
    bool done = false;
    for (int tries = 0; !done && tries < 2; tries++)
        done = refresh_once(index, database, signature);
    return done;
}

static int by_value(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool has_any(const struct store_cursor *entry, const uint32_t *sorted, size_t count)
{
    uint32_t hash;
    for (size_t at = sizeof(struct summary); at + sizeof hash <= entry->length; at += sizeof hash) {
        memcpy(&hash, entry->bytes + at, sizeof hash);
        if (bsearch(&hash, sorted, count, sizeof hash, by_value))
            return true;
    }
    return false;
}

static bool finish_reading(struct build_index *index)
{
    const bool whole = index->store.health == STORE_USABLE;
    delete_if_unreadable(index);
    return whole;
}

bool build_index_find(struct build_index *index, const struct strings *names,
                      struct record_keys *found)
{
    uint32_t *const wanted = arena_alloc(names->count, sizeof *wanted);
    for (size_t i = 0; i < names->count; i++)
        wanted[i] = name_hash(names->items[i]);
    qsort(wanted, names->count, sizeof *wanted, by_value);
    struct summary summary;
    for (struct store_cursor entry = store_cursor(&index->store); next_entry(&entry, &summary);)
        if (has_any(&entry, wanted, names->count))
            *ARENA_PUSH(found->items, found->count) = entry.key;
    return finish_reading(index);
}

struct use {
    uint64_t last_use, length;
    struct hash key;
};

static int by_last_use(const void *left, const void *right)
{
    const uint64_t a = ((const struct use *)left)->last_use;
    const uint64_t b = ((const struct use *)right)->last_use;
    return (a > b) - (a < b);
}

bool build_index_excess(struct build_index *index, uint64_t limit, struct record_keys *excess)
{
    struct use *uses = NULL;
    size_t count = 0;
    uint64_t total = 0;
    struct summary summary;
    for (struct store_cursor entry = store_cursor(&index->store); next_entry(&entry, &summary);) {
        *ARENA_PUSH(uses, count) = (struct use){summary.last_use, summary.length, entry.key};
        total += summary.length;
    }
    if (uses && total > limit)
        qsort(uses, count, sizeof *uses, by_last_use);
    for (size_t i = 0; i < count && total > limit; i++) {
        *ARENA_PUSH(excess->items, excess->count) = uses[i].key;
        total -= uses[i].length;
    }
    return finish_reading(index);
}
