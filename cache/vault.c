/* LMDB keeps each value in one piece, and a record has its own checksum. So the records of a file
 * that LMDB cannot walk are found by reading it as plain bytes. */
#include "cache/vault.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "cache/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A damaged file has this name until its records are safe, so a kill in between loses none. */
static const char salvage_prefix[] = "salvaging-";

/* Plain bytes also show replaced records, so what a database still points to comes first. */
enum provenance { FROM_BYTES, FROM_SPARE, FROM_MAIN };

struct candidate {
    struct hash key;
    uint64_t rank[3]; /* of two with one key, the higher stays */
    struct text record;
};

struct gathering {
    struct candidate *candidates;
    size_t count;
    enum provenance provenance;
};

struct vault vault_at(const char *directory, bool patient)
{
    const struct store first = {
        .directory = directory,
        .version = RECORD_VERSION,
        .size_limit = (size_t)1 << (sizeof(size_t) > 4 ? 34 : 29),
        .patient = patient,
    };
    struct vault vault = {directory, {first, first}};
    vault.copies[1].directory = path_join(directory, "spare");
    return vault;
}

static struct text copy_of(const char *bytes, size_t length)
{
    return (struct text){.data = string_slice(bytes, length), .length = length};
}

static void queue_record(const struct record *record, const char *bytes, size_t length,
                         void *context)
{
    struct vault *const vault = context;
    const struct text value = copy_of(bytes, length);
    for (size_t i = 0; i < VAULT_COPIES; i++)
        store_put(&vault->copies[i], record_key(record), value);
}

static bool commit(struct vault *vault)
{
    bool done = true;
    for (size_t i = 0; i < VAULT_COPIES; i++) {
        done &= store_commit(&vault->copies[i]);
        store_close(&vault->copies[i]);
    }
    return done;
}

bool vault_add(struct vault *vault, const struct text *contents, const char *name,
               struct strings *problems)
{
    record_scan(contents, name, queue_record, vault, problems);
    return commit(vault);
}

static void hold(const char *bytes, size_t length, void *context)
{
    struct holdings *const holdings = context;
    *ARENA_PUSH(holdings->records, holdings->count) = copy_of(bytes, length);
}

struct comparison {
    const struct holdings *expected;
    size_t seen;
    bool differs;
};

static void compare(const char *bytes, size_t length, void *context)
{
    struct comparison *const comparison = context;
    const struct holdings *const expected = comparison->expected;
    const size_t index = comparison->seen++;
    comparison->differs |= index >= expected->count || expected->records[index].length != length ||
                           memcmp(expected->records[index].data, bytes, length) != 0;
}

static bool walk(struct store *copy, void (*visit)(const char *, size_t, void *), void *context)
{
    const bool whole = store_each(copy, visit, context);
    store_close(copy);
    return whole;
}

static void gather(const struct record *record, const char *bytes, size_t length, void *context)
{
    struct gathering *const gathering = context;
    *ARENA_PUSH(gathering->candidates, gathering->count) =
        (struct candidate){record_key(record),
                           {record->time, gathering->provenance, record->checksum.low},
                           copy_of(bytes, length)};
}

static void gather_value(const char *bytes, size_t length, void *gathering)
{
    struct record record;
    if (record_parse(bytes, length, &record))
        gather(&record, bytes, length, gathering);
}

static void gather_bytes(const char *path, struct gathering *gathering)
{
    struct text contents = {0};
    gathering->provenance = FROM_BYTES;
    if (file_read(path, &contents))
        record_scan(&contents, path, gather, gathering, &(struct strings){0});
}

static int by_key_then_rank(const void *left, const void *right)
{
    const struct candidate *const a = left;
    const struct candidate *const b = right;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    for (size_t i = 0; !order && i < COUNT_OF(a->rank); i++)
        order = (a->rank[i] < b->rank[i]) - (a->rank[i] > b->rank[i]);
    return order;
}

static struct holdings best_of(const struct gathering *gathering)
{
    struct holdings best = {0};
    struct candidate *const all = gathering->candidates;
    if (gathering->count > 0)
        qsort(all, gathering->count, sizeof *all, by_key_then_rank);
    for (size_t i = 0; i < gathering->count; i++)
        if (i == 0 || !hash_equal(all[i - 1].key, all[i].key))
            *ARENA_PUSH(best.records, best.count) = all[i].record;
    return best;
}

/* The names of the files that a mending has set aside and not finished with. */
static struct strings unsalvaged(const struct vault *vault)
{
    struct strings names = {0};
    struct strings wanted = {0};
    directory_list(vault->directory, &names);
    for (size_t i = 0; i < names.count; i++)
        if (string_after(names.items[i], salvage_prefix))
            strings_add(&wanted, names.items[i]);
    return wanted;
}

bool vault_read(struct vault *vault, struct holdings *holdings, struct strings *problems)
{
    *holdings = (struct holdings){0};
    struct comparison comparison = {.expected = holdings};
    const struct strings leftovers = unsalvaged(vault);
    if (walk(&vault->copies[0], hold, holdings) && walk(&vault->copies[1], compare, &comparison) &&
        !comparison.differs && comparison.seen == holdings->count && leftovers.count == 0)
        return true;

    struct gathering gathering = {0};
    const char *trouble = NULL;
    bool any_whole = false;
    for (size_t i = 0; i < VAULT_COPIES; i++) {
        struct store *const copy = &vault->copies[i];
        gathering.provenance = i == 0 ? FROM_MAIN : FROM_SPARE;
        /* Damage to the list of free pages shows only on writing. */
        const bool known_damaged = copy->health == STORE_DAMAGED;
        copy->health = STORE_USABLE;
        any_whole |= walk(copy, gather_value, &gathering);
        if (known_damaged)
            copy->health = STORE_DAMAGED;
        if (copy->health == STORE_NEWER)
            strings_add(problems, string_copy(error_last()));
        else if (copy->health != STORE_USABLE && !trouble)
            trouble = string_copy(error_last());
        /* A file that is cut short, or has lost its latest header, may seem sound. */
        if (copy->health != STORE_NEWER)
            gather_bytes(store_data_path(copy), &gathering);
    }
    for (size_t i = 0; i < leftovers.count; i++)
        gather_bytes(path_join(vault->directory, leftovers.items[i]), &gathering);
    *holdings = best_of(&gathering);
    if (!any_whole && vault->copies[0].health == STORE_DAMAGED)
        strings_add(problems, string_format("%s, and so is its spare; %zu records were salvaged",
                                            trouble, holdings->count));
    else if (!any_whole && trouble && holdings->count == 0)
        strings_add(problems, trouble);
    return false;
}

bool vault_mend(struct vault *vault, const struct holdings *holdings)
{
    for (size_t i = 0; i < VAULT_COPIES; i++)
        if (vault->copies[i].health != STORE_USABLE && vault->copies[i].health != STORE_DAMAGED)
            return false;
    for (size_t i = 0; i < VAULT_COPIES; i++) {
        const char *const aside = string_format("%s/%s%.6f-%zu.mdb", vault->directory,
                                                salvage_prefix, clock_read(CLOCK_REALTIME), i);
        if (vault->copies[i].health == STORE_DAMAGED && !store_move_data(&vault->copies[i], aside))
            return false;
    }
    for (size_t i = 0; i < holdings->count; i++)
        record_scan(&holdings->records[i], "", queue_record, vault, &(struct strings){0});
    if (!commit(vault))
        return false;
    const struct strings names = unsalvaged(vault);
    for (size_t i = 0; i < names.count; i++)
        rename(path_join(vault->directory, names.items[i]),
               string_format("%s/" VAULT_DAMAGED_PREFIX "%s", vault->directory,
                             string_after(names.items[i], salvage_prefix)));
    return true;
}
