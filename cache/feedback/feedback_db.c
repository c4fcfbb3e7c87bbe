/* LMDB keeps each value in one piece, and a record has its own checksum. So the records of a file
 * that LMDB cannot walk are found by reading it as plain bytes. */
#include "cache/feedback/feedback_db.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/filesystem.h"
#include "base/files/path.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A damaged file has this name until its records are safe, so a kill in between loses none. */
static const char salvage_prefix[] = "salvaging-";

/* Where a salvaged record was found, from the least trusted to the most. A file's plain bytes also
 * hold records that have been replaced, so one that a database still points to wins. */
enum salvage_source { FROM_BYTES, FROM_SPARE, FROM_MAIN };

enum { WRITE_STEP_BYTES = 4 << 20, REMOVALS_PER_STEP = 4000 };

struct feedback_db feedback_db_at(const char *directory, bool may_wait)
{
    const bool is_64_bit = sizeof(size_t) > 4;
    const struct store first = {
        .directory = directory,
        .version = RECORD_VERSION,
        .size_limit = (size_t)1 << (is_64_bit ? 34 : 29),
        .may_wait = may_wait,
        .read_only = filesystem_network_name(directory) != NULL,
    };
    struct feedback_db feedback_db = {.directory = directory,
                                      .may_wait = may_wait,
                                      .on_network = first.read_only,
                                      .build_limit = (uint64_t)(is_64_bit ? 512 : 64) << 20,
                                      .copies = {first, first}};
    feedback_db.copies[1].directory = path_join(directory, "spare");
    return feedback_db;
}

/* Changes whenever either copy is written, by whatever program. */
static struct hash signature_of(const struct feedback_db *feedback_db)
{
    struct hash signature = {0};
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++)
        hash_add(&signature, file_signature(store_data_path(&feedback_db->copies[i])));
    return signature;
}

/* Writes what is queued to both copies, and then to `index` unless that is NULL. After a kill in
 * between, the index's signature shows that it is out of date. */
static bool commit(struct feedback_db *feedback_db, struct build_index *index)
{
    const bool is_new = !file_is_regular(store_data_path(&feedback_db->copies[0])) &&
                        !file_is_regular(store_data_path(&feedback_db->copies[1]));
    const bool was_current =
        index && (is_new || build_index_is_current(index, signature_of(feedback_db)));
    bool done = true;
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++) {
        done &= store_commit(&feedback_db->copies[i]);
        store_release_writes(&feedback_db->copies[i]);
        store_close(&feedback_db->copies[i]);
    }
    if (index && done)
        build_index_commit(index, was_current ? signature_of(feedback_db) : (struct hash){0});
    return done;
}

/* Collects records, and commits whenever it has a few megabytes. */
struct writer {
    struct feedback_db *feedback_db;
    struct build_index *index;
    struct text queued;
    bool failed;
};

static struct writer writer_for(struct feedback_db *feedback_db, struct build_index *index)
{
    struct writer writer = {.feedback_db = feedback_db, .index = index};
    text_reserve(&writer.queued, 1);
    return writer;
}

static void queue_record(const struct record *record, const char *bytes, size_t length,
                         void *context)
{
    const struct writer *const writer = context;
    const struct text value = {.data = (char *)bytes, .length = length};
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++)
        store_put(&writer->feedback_db->copies[i], record_key(record), value);
    if (writer->index)
        build_index_add(writer->index, record, length);
}

static bool writer_flush(struct writer *writer)
{
    const uint64_t mark = arena_mark();
    if (!writer->failed && writer->queued.length > 0) {
        record_scan(&writer->queued, "", queue_record, writer, &(struct strings){0});
        writer->failed = !commit(writer->feedback_db, writer->index);
    }
    writer->queued.length = 0;
    arena_release(mark);
    return !writer->failed;
}

static bool writer_add(const char *bytes, size_t length, void *context)
{
    struct writer *const writer = context;
    text_append(&writer->queued, bytes, length);
    return writer->queued.length < WRITE_STEP_BYTES || writer_flush(writer);
}

static bool add_record(const struct record *record, const char *bytes, size_t length, void *writer)
{
    (void)record;
    writer_add(bytes, length, writer);
    return false;
}

bool feedback_db_add(struct feedback_db *feedback_db, int fd, const char *name,
                     struct strings *problems)
{
    struct build_index index = build_index_open(feedback_db->directory, feedback_db->may_wait);
    struct writer writer = writer_for(feedback_db, &index);
    const bool whole = record_stream_file(fd, name, add_record, &writer, problems);
    const bool written = writer_flush(&writer);
    arena_resize(writer.queued.data, 0);
    return whole && written;
}

void feedback_db_trim(struct feedback_db *feedback_db)
{
    if (file_size(store_data_path(&feedback_db->copies[0])) <= feedback_db->build_limit)
        return;
    const uint64_t mark = arena_mark();
    struct build_index index = build_index_open(feedback_db->directory, feedback_db->may_wait);
    struct record_keys excess = {0};
    bool going = build_index_excess(&index, feedback_db->build_limit, &excess);
    for (size_t i = 0; going && i < excess.count; i++) {
        for (size_t copy = 0; copy < FEEDBACK_DB_COPIES; copy++)
            store_remove(&feedback_db->copies[copy], excess.items[i]);
        build_index_remove(&index, excess.items[i]);
        if ((i + 1) % REMOVALS_PER_STEP == 0 || i + 1 == excess.count)
            going = commit(feedback_db, &index) && feedback_db->may_wait;
    }
    arena_release(mark);
}

/* The paths of the files that a repair has set aside and not finished with. */
static struct strings unsalvaged(const struct feedback_db *feedback_db)
{
    return directory_paths_starting(feedback_db->directory, salvage_prefix);
}

static bool is_same_entry(const struct store_cursor *a, const struct store_cursor *b)
{
    return hash_equal(a->key, b->key) && a->length == b->length &&
           memcmp(a->bytes, b->bytes, a->length) == 0;
}

bool feedback_db_verify(struct feedback_db *feedback_db)
{
    const uint64_t mark = arena_mark();
    struct store_cursor first = store_cursor(&feedback_db->copies[0]);
    struct store_cursor spare = store_cursor(&feedback_db->copies[1]);
    bool same = unsalvaged(feedback_db).count == 0;
    for (bool more = true; same && more;) {
        more = store_next(&first);
        same = more == store_next(&spare) && (!more || is_same_entry(&first, &spare));
    }
    arena_release(mark);
    return same && feedback_db->copies[0].health == STORE_USABLE &&
           feedback_db->copies[1].health == STORE_USABLE;
}

struct salvage {
    struct record_set *set;
    enum salvage_source salvage_source;
    struct hash last_key;
};

static bool salvage_record(const struct record *record, const char *bytes, size_t length,
                           void *context)
{
    struct salvage *const salvage = context;
    record_set_add(salvage->set, record, bytes, length, salvage->salvage_source);
    salvage->last_key = record_key(record);
    return false;
}

/* Returns whether the copy could be read to its end. */
static bool salvage_copy(struct store *copy, struct salvage salvage)
{
    /* Damage to the list of free pages shows only on writing. */
    bool damaged = copy->health == STORE_DAMAGED;
    copy->health = STORE_USABLE;
    const uint64_t mark = arena_mark();
    for (struct store_cursor cursor = store_cursor(copy); store_next(&cursor);)
        if (record_deliver(cursor.bytes, cursor.length, salvage_record, &salvage))
            damaged |= !hash_equal(cursor.key, salvage.last_key);
    arena_release(mark);
    const bool whole = copy->health == STORE_USABLE;
    if (damaged)
        copy->health = STORE_DAMAGED;
    return whole;
}

static void salvage_bytes(const char *path, struct record_set *set)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return;
    record_stream_file(fd, path, salvage_record,
                       &(struct salvage){.set = set, .salvage_source = FROM_BYTES},
                       &(struct strings){0});
    close(fd);
}

void feedback_db_salvage(struct feedback_db *feedback_db, struct record_set *set,
                         struct strings *problems)
{
    const char *trouble = NULL;
    bool any_whole = false;
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++) {
        struct store *const copy = &feedback_db->copies[i];
        any_whole |= salvage_copy(
            copy, (struct salvage){.set = set, .salvage_source = i == 0 ? FROM_MAIN : FROM_SPARE});
        if (copy->health == STORE_NEWER)
            strings_add(problems, string_copy(error_last()));
        else if (copy->health != STORE_USABLE && !trouble)
            trouble = string_copy(error_last());
    }
    /* A file that is cut short, or has lost its latest header, may seem sound. */
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++)
        if (feedback_db->copies[i].health != STORE_NEWER)
            salvage_bytes(store_data_path(&feedback_db->copies[i]), set);
    const struct strings leftovers = unsalvaged(feedback_db);
    for (size_t i = 0; i < leftovers.count; i++)
        salvage_bytes(leftovers.items[i], set);
    if (!any_whole && feedback_db->copies[0].health == STORE_DAMAGED)
        strings_add(problems,
                    string_format("%s, and so is its spare copy; %zu records were salvaged",
                                  trouble, record_set_count(set)));
    else if (!any_whole && trouble && record_set_count(set) == 0)
        strings_add(problems, trouble);
}

bool feedback_db_repair(struct feedback_db *feedback_db, const struct record_set *set)
{
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++)
        if (feedback_db->copies[i].health != STORE_USABLE &&
            feedback_db->copies[i].health != STORE_DAMAGED)
            return false;
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++) {
        const char *const aside = string_format("%s/%s%.6f-%zu.mdb", feedback_db->directory,
                                                salvage_prefix, clock_read(CLOCK_REALTIME), i);
        if (feedback_db->copies[i].health == STORE_DAMAGED &&
            !store_move_data(&feedback_db->copies[i], aside))
            return false;
    }
    struct writer writer = writer_for(feedback_db, NULL);
    if (!record_set_each(set, writer_add, &writer) || !writer_flush(&writer))
        return false;
    const struct strings paths = unsalvaged(feedback_db);
    for (size_t i = 0; i < paths.count; i++)
        rename(paths.items[i],
               string_format("%s/" FEEDBACK_DB_DAMAGED_PREFIX "%s", feedback_db->directory,
                             string_after(path_base(paths.items[i]), salvage_prefix)));
    return true;
}

bool feedback_db_is_indexed(const struct feedback_db *feedback_db)
{
    const struct build_index index =
        build_index_open(feedback_db->directory, feedback_db->may_wait);
    return build_index_is_current(&index, signature_of(feedback_db));
}

void feedback_db_index(struct feedback_db *feedback_db)
{
    const uint64_t mark = arena_mark();
    struct build_index index = build_index_open(feedback_db->directory, feedback_db->may_wait);
    const struct hash signature = signature_of(feedback_db);
    if (!build_index_is_current(&index, signature))
        build_index_refresh(&index, &feedback_db->copies[0], signature);
    arena_release(mark);
}

bool feedback_db_stream(struct feedback_db *feedback_db, record_reader *reader, void *context)
{
    bool intact = true;
    for (struct store_cursor cursor = store_cursor(&feedback_db->copies[0]); store_next(&cursor);)
        intact &= record_deliver(cursor.bytes, cursor.length, reader, context);
    return feedback_db->copies[0].health == STORE_USABLE &&
           (intact || error_set("'%s' holds a record that this version of mlcc cannot read",
                                feedback_db->directory));
}

bool feedback_db_find_builds(struct feedback_db *feedback_db, const struct strings *names,
                             record_reader *reader, void *context)
{
    struct build_index index = build_index_open(feedback_db->directory, feedback_db->may_wait);
    struct record_keys keys = {0};
    struct text value = {0};
    text_reserve(&value, 1);
    bool intact = build_index_find(&index, names, &keys);
    for (size_t i = 0; intact && i < keys.count; i++) {
        value.length = 0;
        intact = store_get(&feedback_db->copies[0], keys.items[i], &value) &&
                 record_deliver(value.data, value.length, reader, context);
    }
    store_close(&feedback_db->copies[0]);
    return intact;
}
