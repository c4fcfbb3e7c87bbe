#include "cache/bundles/bundle.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "cache/bundles/record_file.h"
#include "cache/bundles/validate.h"
#include "cache/feedback/feedback.h"

enum { IMPORT_STEP_BYTES = 4 << 20 };

/* The valid records of a store or of some files. Of two with one key, the later one is kept, or
 * else the longer measurement. */
struct collection {
    struct record_set *records;
    size_t accepted;
    const char *where;
    uint64_t promised, seen; /* records that the file announces, and that it holds */
    struct strings *problems;
};

static bool collect(const struct record *record, const char *bytes, size_t length, void *context)
{
    struct collection *const collection = context;
    if (record->kind == RECORD_BUNDLE) {
        collection->promised += record->bundle.records;
        return false;
    }
    collection->seen++;
    if (!record_is_valid(record, collection->where, collection->problems))
        return true; /* to keep the message */
    collection->accepted++;
    record_set_add(collection->records, record, bytes, length, record_number(record, "cpu_us"));
    return false;
}

bool feedback_export(const char *directory, const char *path, struct bundle_result *result)
{
    *result = (struct bundle_result){0};
    struct collection all = {
        .records = record_set_new(), .where = directory, .problems = &result->problems};
    feedback_stream(directory, collect, &all, &result->problems);
    result->records = record_set_count(all.records);
    struct text header = {0};
    record_write(&(const struct record){.kind = RECORD_BUNDLE,
                                        .bundle = {hash_to_string(record_set_digest(all.records)),
                                                   result->records}},
                 &header);
    const bool written = record_file_write(path, &header, all.records);
    record_set_free(all.records);
    return written;
}

static void collect_file(const char *path, struct collection *collection)
{
    const size_t earlier = collection->problems->count;
    collection->where = path;
    collection->promised = collection->seen = 0;
    record_file_stream(path, collect, collection, collection->problems);
    if (collection->problems->count > earlier)
        return;
    if (collection->seen < collection->promised)
        strings_add(collection->problems,
                    string_format("%s: it is cut short, after %ju of %ju records", path,
                                  (uintmax_t)collection->seen, (uintmax_t)collection->promised));
    else if (file_size(path) == 0)
        strings_add(collection->problems, string_format("%s: it is empty", path));
}

static bool subtract_stored(const struct record *record, const char *bytes, size_t length,
                            void *fresh)
{
    (void)bytes, (void)length;
    if (record_is_valid(record, "", &(struct strings){0}))
        record_set_subtract(fresh, record, record_number(record, "cpu_us"));
    return false;
}

struct import {
    const char *directory;
    struct text queued;
};

static bool store_queued(struct import *import)
{
    const bool stored =
        import->queued.length == 0 || feedback_add_durably(import->directory, &import->queued);
    import->queued.length = 0;
    return stored;
}

static bool queue_record(const char *bytes, size_t length, void *context)
{
    struct import *const import = context;
    text_append(&import->queued, bytes, length);
    return import->queued.length < IMPORT_STEP_BYTES || store_queued(import);
}

bool feedback_import(const char *directory, const struct strings *paths,
                     struct bundle_result *result)
{
    *result = (struct bundle_result){0};
    struct collection fresh = {.records = record_set_new(), .problems = &result->problems};
    for (size_t i = 0; i < paths->count; i++)
        collect_file(paths->items[i], &fresh);
    const uint64_t mark = arena_mark();
    feedback_stream(directory, subtract_stored, fresh.records, &(struct strings){0});
    arena_release(mark);
    result->records = record_set_count(fresh.records);
    result->known = fresh.accepted - result->records;
    struct import import = {.directory = directory};
    const bool stored =
        record_set_each(fresh.records, queue_record, &import) && store_queued(&import);
    record_set_free(fresh.records);
    return stored;
}
