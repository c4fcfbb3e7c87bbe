#include "learn/train/dataset.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "cache/feedback.h"

#include <stdlib.h>
#include <string.h>

static int compare_records(const void *left, const void *right)
{
    const struct record *const a = left;
    const struct record *const b = right;
    const int order = strcmp(a->kind, b->kind);
    return order ? order : strcmp(a->id, b->id);
}

/* Of two measurements of the same round, the longer one is kept. */
static int compare_with_repeats(const void *left, const void *right)
{
    const struct record *const a = left;
    const struct record *const b = right;
    const int order = compare_records(a, b);
    return order ? order : (a->cpu_us < b->cpu_us) - (a->cpu_us > b->cpu_us);
}

static void sort_records(struct dataset *dataset)
{
    if (dataset->count == 0)
        return;
    qsort(dataset->records, dataset->count, sizeof *dataset->records, compare_with_repeats);
    size_t kept = 1;
    for (size_t i = 1; i < dataset->count; i++)
        if (compare_records(&dataset->records[kept - 1], &dataset->records[i]) != 0)
            dataset->records[kept++] = dataset->records[i];
    dataset->count = kept;
}

static bool is_complete(const struct record *record)
{
    for (size_t i = 0; i < record->count; i++)
        if (!record->functions[i].unit)
            return false;
    if (string_equal(record->kind, RECORD_TRIAL))
        return record->program && record->profile;
    return record->program && record->compiler &&
           (string_equal(record->kind, RECORD_SWEEP) ? record->candidates != NULL
                                                     : record->samples > 0);
}

static void add_record(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct dataset *const dataset = context;
    if (!string_matches(record->kind, RECORD_PROFILE " " RECORD_TRIAL " " RECORD_SWEEP))
        return;
    if (is_complete(record))
        *ARENA_PUSH(dataset->records, dataset->count) = *record;
    else
        strings_add(&dataset->problems,
                    string_format("the %s %s lacks a field", record->kind, record->id));
}

bool dataset_add_folder(struct dataset *dataset, const char *folder)
{
    struct strings names = {0};
    if (!directory_list(folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(folder, names.items[i]);
        struct text contents = {0};
        if (!string_ends(path, DATASET_SUFFIX))
            continue;
        if (file_read(path, &contents))
            record_scan(&contents, path, add_record, dataset, &dataset->problems);
        else
            strings_add(&dataset->problems, string_copy(error_last()));
    }
    sort_records(dataset);
    return true;
}

void dataset_add_store(struct dataset *dataset, const char *feedback_directory)
{
    feedback_each(feedback_directory, add_record, dataset, &dataset->problems);
    sort_records(dataset);
}

const struct record *dataset_find(const struct dataset *dataset, const char *kind, const char *id)
{
    const struct record key = {.kind = kind, .id = id};
    return dataset->count == 0
               ? NULL
               : bsearch(&key, dataset->records, dataset->count, sizeof key, compare_records);
}

struct strings dataset_programs(const struct dataset *dataset)
{
    struct strings programs = {0};
    for (size_t i = 0; i < dataset->count; i++) {
        const struct record *const record = &dataset->records[i];
        if (!string_equal(record->kind, RECORD_TRIAL) &&
            !strings_contain(&programs, record->program))
            strings_add(&programs, record->program);
    }
    strings_sort(&programs);
    return programs;
}

struct dataset dataset_without(const struct dataset *dataset, const struct strings *programs)
{
    struct dataset rest = {0};
    for (size_t i = 0; i < dataset->count; i++)
        if (!strings_contain(programs, dataset->records[i].program))
            *ARENA_PUSH(rest.records, rest.count) = dataset->records[i];
    return rest;
}
