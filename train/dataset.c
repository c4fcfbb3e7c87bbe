#include "train/dataset.h"

#include "base/arena.h"
#include "base/compiler/identity.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/bundles/record_file.h"
#include "cache/bundles/validate.h"
#include "cache/feedback/feedback.h"

#include <stdlib.h>
#include <string.h>

static int compare_records(const void *left, const void *right)
{
    const struct record *const a = left;
    const struct record *const b = right;
    const int order = strcmp(record_kind_name(a), record_kind_name(b));
    return order ? order : strcmp(a->id, b->id);
}

/* Among records with the same id, puts the longest measurement first. That is the one kept. */
static int compare_with_repeats(const void *left, const void *right)
{
    const struct record *const a = left;
    const struct record *const b = right;
    const int order = compare_records(a, b);
    if (order)
        return order;
    const uint64_t a_us = record_number(a, "cpu_us");
    const uint64_t b_us = record_number(b, "cpu_us");
    if (a_us != b_us)
        return a_us < b_us ? 1 : -1;
    return (a->checksum.low < b->checksum.low) - (a->checksum.low > b->checksum.low);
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

struct reading {
    struct dataset *dataset;
    const char *where;
};

/* Builds for size are the only ones that compare a function's decision with its plain code. Each
 * function slows every prediction a little, so only so many are kept. */
static bool add_size_build(struct dataset *dataset, struct record record)
{
    enum { MOST_BUILT_FUNCTIONS = 4000 };
    struct build_record *const build = &record.build;
    if (record.kind != RECORD_BUILD || !build->compiler ||
        !string_equal(build->objective, "size") || !string_equal(build->method, "plugin") ||
        !string_equal(build->outcome, "ok") || !string_equal(build->mode, "plain") ||
        record.invalid)
        return false;
    size_t count = 0;
    for (const struct function_record *it = build->functions;
         it < build->functions + build->count &&
         dataset->built_functions + count < MOST_BUILT_FUNCTIONS;
         it++)
        if (origin_is_default(it->origin) && it->size > 0 && it->features.known[GROUP_ELF] &&
            it->features.of[ELF_SIZE] > 0)
            build->functions[count++] = *it;
    build->count = count;
    dataset->built_functions += count;
    if (count > 0)
        *ARENA_PUSH(dataset->records, dataset->count) = record;
    return count > 0;
}

static bool add_record(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    const struct reading *const reading = context;
    struct dataset *const dataset = reading->dataset;
    if (record_is_of_compile(record))
        return add_size_build(dataset, *record);
    if (record->kind == RECORD_BUNDLE)
        return false;
    if (record_is_valid(record, reading->where, &dataset->problems))
        *ARENA_PUSH(dataset->records, dataset->count) = *record;
    return true;
}

bool dataset_add_folder(struct dataset *dataset, const char *folder)
{
    struct strings names = {0};
    if (!directory_list(folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(folder, names.items[i]);
        if (string_ends(path, DATASET_SUFFIX) || string_ends(path, DATASET_SUFFIX ".gz"))
            record_file_stream(path, add_record, &(struct reading){dataset, path},
                               &dataset->problems);
    }
    sort_records(dataset);
    return true;
}

void dataset_add_file(struct dataset *dataset, const char *path)
{
    record_file_stream(path, add_record, &(struct reading){dataset, path}, &dataset->problems);
    sort_records(dataset);
}

void dataset_add_store(struct dataset *dataset, const char *feedback_directory)
{
    feedback_stream(feedback_directory, add_record, &(struct reading){dataset, feedback_directory},
                    &dataset->problems);
    sort_records(dataset);
}

const struct record *dataset_find(const struct dataset *dataset, enum record_kind kind,
                                  const char *id)
{
    const struct record key = {.kind = kind, .id = id};
    return dataset->count == 0 || kind == RECORD_UNKNOWN
               ? NULL
               : bsearch(&key, dataset->records, dataset->count, sizeof key, compare_records);
}

struct strings dataset_programs(const struct dataset *dataset)
{
    struct strings programs = {0};
    for (size_t i = 0; i < dataset->count; i++) {
        const struct record *const record = &dataset->records[i];
        const char *const program = record_string(record, "program");
        if (record->kind == RECORD_BASELINE || record->kind == RECORD_SWEEP ||
            record->kind == RECORD_RELINK)
            strings_add(&programs, program);
    }
    strings_sort_unique(&programs);
    return programs;
}

static bool comes_from(const struct record *record, const struct strings *programs)
{
    if (record->kind != RECORD_POLICY)
        return strings_contain(programs, record_string(record, "program"));
    const struct strings sources = strings_split(
        record->policy.programs ? record->policy.programs : "", RECORD_LIST_SEPARATOR);
    for (size_t i = 0; i < sources.count; i++)
        if (strings_contain(programs, sources.items[i]))
            return true;
    return false;
}

struct dataset dataset_without(const struct dataset *dataset, const struct strings *programs)
{
    const struct record *const end = dataset->records + dataset->count;
    struct strings libraries = {0};
    for (const struct record *it = dataset->records; it < end; it++)
        if (record_string(it, "shares") && strings_contain(programs, record_string(it, "program")))
            strings_add(&libraries, record_string(it, "shares"));
    struct strings dropped = {0};
    strings_extend(&dropped, programs);
    for (const struct record *it = dataset->records; it < end; it++)
        if (record_string(it, "shares") && strings_contain(&libraries, record_string(it, "shares")))
            strings_add(&dropped, record_string(it, "program"));
    struct dataset rest = {0};
    for (const struct record *it = dataset->records; it < end; it++)
        if (!comes_from(it, &dropped))
            *ARENA_PUSH(rest.records, rest.count) = *it;
    return rest;
}

/* Trials show what a decision gains over an ordinary build only if their baseline has no PGO or
 * LTO. */
static bool is_plain_baseline(const struct baseline_record *baseline, enum base_level base)
{
    return string_equal(baseline->mode, "plain") && string_equal(baseline->objective, "speed") &&
           baseline->samples > 0 &&
           string_equal(record_options_level(baseline->options), base == BASE_O3 ? "3" : "2");
}

struct dataset dataset_for_speed(const struct dataset *dataset, enum family family,
                                 enum base_level base)
{
    struct dataset part = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        const struct record *const baseline =
            it->kind == RECORD_TRIAL ? dataset_find(dataset, RECORD_BASELINE, it->trial.baseline)
                                     : it;
        if (baseline && baseline->kind == RECORD_BASELINE &&
            family_of_compiler(baseline->baseline.compiler) == family &&
            is_plain_baseline(&baseline->baseline, base))
            *ARENA_PUSH(part.records, part.count) = *it;
    }
    return part;
}

struct dataset dataset_for_size(const struct dataset *dataset, enum size_target target)
{
    struct dataset part = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++)
        if ((it->kind == RECORD_SWEEP || it->kind == RECORD_BUILD) &&
            size_target_of(record_string(it, "compiler")) == target)
            *ARENA_PUSH(part.records, part.count) = *it;
    return part;
}

struct dataset dataset_for_links(const struct dataset *dataset)
{
    struct dataset part = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++)
        if (it->kind == RECORD_RELINK)
            *ARENA_PUSH(part.records, part.count) = *it;
    return part;
}

struct hash dataset_digest(const struct dataset *dataset)
{
    struct hash digest = {0};
    for (size_t i = 0; i < dataset->count; i++)
        hash_add(&digest, dataset->records[i].checksum);
    return digest;
}
