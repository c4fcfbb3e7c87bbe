#include "learn/feedback/exchange.h"

#include "base/arena.h"
#include "base/file.h"
#include "cache/feedback.h"
#include "learn/feedback/archive.h"
#include "learn/feedback/sanity.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    struct hash key;
    uint64_t rank[3]; /* of two with one key, the higher stays */
    const char *bytes;
    size_t length;
    bool stored;
};

struct pile {
    struct entry *entries;
    size_t count;
    const char *where;
    bool stored;
    uint64_t promised, seen; /* records, by the file's bundles and in it */
    struct strings *problems;
};

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_key_then_rank(const void *left, const void *right)
{
    const struct entry *const a = left;
    const struct entry *const b = right;
    int order = compare_numbers(a->key.high, b->key.high);
    order = order ? order : compare_numbers(a->key.low, b->key.low);
    for (size_t i = 0; !order && i < COUNT_OF(a->rank); i++)
        order = compare_numbers(b->rank[i], a->rank[i]);
    return order ? order : b->stored - a->stored;
}

/* The later record wins, or else the longer measurement. */
static void add_entry(const struct record *record, const char *bytes, size_t length, void *context)
{
    struct pile *const pile = context;
    if (string_equal(record->kind, RECORD_BUNDLE)) {
        pile->promised += record->records;
        return;
    }
    pile->seen++;
    if (record_is_sane(record, pile->where, pile->problems))
        *ARENA_PUSH(pile->entries, pile->count) =
            (struct entry){record_key(record),
                           {record->time, record->cpu_us, record->checksum.low},
                           bytes,
                           length,
                           pile->stored};
}

static void sort_pile(struct pile *pile)
{
    if (pile->count > 0)
        qsort(pile->entries, pile->count, sizeof *pile->entries, by_key_then_rank);
}

static bool wins(const struct pile *pile, size_t index)
{
    return index == 0 || !hash_equal(pile->entries[index - 1].key, pile->entries[index].key);
}

bool feedback_export(const char *directory, const char *path, struct exchange *result)
{
    *result = (struct exchange){0};
    struct pile pile = {.where = directory, .problems = &result->problems};
    feedback_each(directory, add_entry, &pile, &result->problems);
    sort_pile(&pile);
    struct text records = {0};
    text_reserve(&records, 1);
    for (size_t i = 0; i < pile.count; i++) {
        if (wins(&pile, i)) {
            text_append(&records, pile.entries[i].bytes, pile.entries[i].length);
            result->records++;
        }
    }
    struct text bundle = {0};
    record_write(
        &(const struct record){.kind = RECORD_BUNDLE,
                               .id = hash_to_string(hash_bytes(records.data, records.length)),
                               .records = result->records},
        &bundle);
    text_append(&bundle, records.data, records.length);
    return archive_write(path, &bundle);
}

static void add_file(const char *path, struct pile *pile)
{
    const size_t earlier = pile->problems->count;
    const size_t count = pile->count;
    pile->where = path;
    pile->promised = pile->seen = 0;
    archive_scan(path, add_entry, pile, pile->problems);
    if (pile->problems->count > earlier)
        return;
    if (pile->seen < pile->promised)
        strings_add(pile->problems,
                    string_format("%s: it is cut short, after %ju of %ju records", path,
                                  (uintmax_t)pile->seen, (uintmax_t)pile->promised));
    else if (pile->count == count && file_size(path) == 0)
        strings_add(pile->problems, string_format("%s: it is empty", path));
}

bool feedback_import(const char *directory, const struct strings *paths, struct exchange *result)
{
    *result = (struct exchange){0};
    struct strings own_problems = {0};
    struct pile pile = {.where = directory, .stored = true, .problems = &own_problems};
    feedback_each(directory, add_entry, &pile, &own_problems);
    pile.stored = false;
    pile.problems = &result->problems;
    for (size_t i = 0; i < paths->count; i++)
        add_file(paths->items[i], &pile);
    sort_pile(&pile);
    struct text fresh = {0};
    for (size_t i = 0; i < pile.count; i++) {
        if (pile.entries[i].stored)
            continue;
        if (wins(&pile, i))
            text_append(&fresh, pile.entries[i].bytes, pile.entries[i].length);
        ++*(wins(&pile, i) ? &result->records : &result->known);
    }
    return fresh.length == 0 || feedback_add_durably(directory, &fresh);
}
