/* The index of build records in the feedback store, and the limit on their size. */
#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "cache/feedback/batches.h"
#include "cache/feedback/feedback.h"
#include "tests/unit/tap.h"

#include <stdlib.h>
#include <string.h>

enum { BUILDS = 100, KEPT = 20, MEASUREMENTS = 30, LARGE_NOTE = 100000 };

static const char *top;

/* Records of one kind and `note_length` all have one size. Build N has the function fN. */
static struct text record_for(enum record_kind kind, unsigned id, int note_length)
{
    struct function_record function = {.name = string_format("f%03u", id)};
    const char *const note = string_format("%0*d", note_length, 0);
    struct record record = {.kind = kind};
    if (kind == RECORD_BUILD)
        record.build = (struct build_record){.note = note, .functions = &function, .count = 1};
    else if (kind == RECORD_REBUILD)
        record.rebuild = (struct rebuild_record){.note = note};
    else
        record.run = (struct run_record){.program = note};
    record.id = string_format("%03u", id);
    struct text text = {0};
    record_write(&record, &text);
    return text;
}

/* Appends the records with the ids from `first` up to `end` to the inbox. */
static void add(const char *folder, enum record_kind kind, unsigned first, unsigned end)
{
    for (unsigned id = first; id < end; id++) {
        const struct text text = record_for(kind, id, 1000);
        feedback_add(folder, &text);
    }
}

struct census {
    bool has_build[BUILDS + 1];
    size_t builds, measurements, problems;
};

static bool count(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct census *const census = context;
    census->measurements += !record_is_of_compile(record);
    if (record->kind == RECORD_BUILD) {
        census->builds++;
        census->has_build[strtoul(record->id, NULL, 10)] = true;
    }
    return false;
}

static struct census census_of(const char *folder)
{
    struct census census = {0};
    struct strings problems = {0};
    feedback_stream(folder, count, &census, &problems);
    census.problems = problems.count;
    return census;
}

static struct census search(const char *folder, unsigned id)
{
    struct census census = {0};
    const struct strings names = strings_split(string_format("absent f%03u", id), " ");
    feedback_find_builds(folder, &names, count, &census);
    return census;
}

static bool finds_only(const char *folder, unsigned id)
{
    const struct census census = search(folder, id);
    return census.has_build[id] && census.builds == 1 && census.measurements == 0;
}

static void check_index(void)
{
    const char *const folder = path_join(top, "index");
    const char *const index = path_join(folder, "index-v1");
    add(folder, RECORD_BUILD, 0, BUILDS);
    add(folder, RECORD_RUN, 0, MEASUREMENTS);
    check("a search reads only the build that has the function", finds_only(folder, 7));

    directory_remove(index);
    check("without an index it still finds that build", search(folder, 7).has_build[7]);
    check("and the next search has an index again", finds_only(folder, 8));

    const struct text garbage = record_for(RECORD_RUN, 0, LARGE_NOTE);
    file_publish(path_join(index, "data.mdb"), garbage.data, garbage.length);
    check("the same holds for a damaged index",
          search(folder, 7).has_build[7] && finds_only(folder, 8));

    /* As a version of mlcc that keeps no index would. */
    struct feedback_db feedback_db = feedback_db_at(folder, true);
    const struct text build = record_for(RECORD_BUILD, BUILDS, 1000);
    const struct record key = {.kind = RECORD_BUILD, .id = string_format("%03d", BUILDS)};
    for (size_t i = 0; i < FEEDBACK_DB_COPIES; i++) {
        store_put(&feedback_db.copies[i], record_key(&key), build);
        store_commit(&feedback_db.copies[i]);
        store_close(&feedback_db.copies[i]);
    }
    check("a build that was written past the index is found, and then indexed",
          search(folder, BUILDS).has_build[BUILDS] && finds_only(folder, BUILDS));
}

/* Compacts the inbox, with room for KEPT builds and one rebuild. */
static void compact_within_limit(const char *folder, bool on_network)
{
    struct feedback_db feedback_db = feedback_db_at(folder, true);
    feedback_db.on_network = on_network;
    feedback_db.build_limit = KEPT * record_for(RECORD_BUILD, 0, 1000).length +
                              record_for(RECORD_REBUILD, 0, 1000).length;
    batches_compact(&feedback_db, &(struct strings){0});
}

static void check_limit(void)
{
    const char *const folder = path_join(top, "limit");
    add(folder, RECORD_RUN, 0, MEASUREMENTS);
    add(folder, RECORD_BUILD, 0, BUILDS);
    add(folder, RECORD_REBUILD, 0, 1);
    compact_within_limit(folder, false);
    const struct census census = census_of(folder);
    check("builds beyond the limit are dropped", census.builds == KEPT && census.problems == 0);
    check("the latest stay, and so does an old one that was compiled again",
          census.has_build[BUILDS - 1] && census.has_build[0] && !census.has_build[1]);
    check("measurements stay, though they are older and exceed the limit",
          census.measurements == MEASUREMENTS);
    check("the index has the builds that stayed, and no others",
          finds_only(folder, BUILDS - 1) && search(folder, 1).builds == 0);
}

static void check_limit_on_network(void)
{
    const char *const folder = path_join(top, "network");
    add(folder, RECORD_RUN, 0, MEASUREMENTS);
    for (unsigned first = 0; first < BUILDS; first += KEPT / 2) {
        add(folder, RECORD_BUILD, first, first + KEPT / 2);
        compact_within_limit(folder, true);
    }
    const struct census census = census_of(folder);
    check("in plain files too, the oldest builds are dropped and measurements stay",
          census.builds == KEPT && census.has_build[BUILDS - 1] &&
              census.measurements == MEASUREMENTS);
}

static bool compare(const char *bytes, size_t length, void *same)
{
    struct record record;
    if (!record_parse(bytes, length, &record))
        return false;
    const struct text written =
        record_for(RECORD_BUILD, (unsigned)strtoul(record.id, NULL, 10), LARGE_NOTE);
    *(size_t *)same += written.length == length && memcmp(written.data, bytes, length) == 0;
    return true;
}

static bool add_to_set(const struct record *record, const char *bytes, size_t length, void *set)
{
    record_set_add(set, record, bytes, length, 0);
    return false;
}

/* 10 MB is more than any of the buffers holds. */
static void check_large_store(void)
{
    const char *const folder = path_join(top, "large");
    struct text all = {0};
    for (unsigned id = 0; id < BUILDS; id++)
        text_add(&all, record_for(RECORD_BUILD, id, LARGE_NOTE).data);
    feedback_add_durably(folder, &all);
    struct record_set *const set = record_set_new();
    feedback_stream(folder, add_to_set, set, &(struct strings){0});
    size_t same = 0;
    check("records that are written, read and collected in parts come back unchanged",
          record_set_each(set, compare, &same) && same == BUILDS);
    record_set_free(set);
}

int main(void)
{
    top = mkdtemp(string_copy("/tmp/mlcc-XXXXXX"));
    if (!top)
        return 1;
    setvbuf(stdout, NULL, _IONBF, 0);
    signals_take();
    check_index();
    check_limit();
    check_limit_on_network();
    check_large_store();
    directory_remove(top);
    return finish();
}
