#include "cli/latest_builds.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/compile_log.h"
#include "cache/decisions/cache.h"
#include "cache/feedback/feedback.h"
#include "predict/profile_format/profile_table.h"

#include <stdlib.h>

struct search {
    const char *root, *plan_id;
    struct strings sources;
};

/* Two checkouts can have the same plan, so the source's name must also lead from this root to it.
 */
static bool is_under_plan(const struct search *search, const struct build_record *build)
{
    return build->source && string_equal(build->plan, search->plan_id) &&
           string_equal(build->unit, path_relative(build->source, search->root));
}

static bool note_source(const struct record *record, const char *bytes, size_t length,
                        void *context)
{
    (void)bytes, (void)length;
    struct search *const search = context;
    /* A later compile replaces the record, but one from the cache does not bring it back. */
    if (record->kind != RECORD_BUILD || !record->build.source || !record->build.plan ||
        !string_equal(record->build.unit, path_relative(record->build.source, search->root)))
        return false;
    strings_add(&search->sources, string_copy(record->build.source));
    return true;
}

/* A compile that was passed through leaves no record, so the one before it is still the latest. */
static void apply_later_compiles(const struct settings *settings, struct latest_builds *builds)
{
    struct strings sources = {0};
    for (size_t i = 0; i < builds->count; i++)
        strings_add(&sources, builds->items[i].source);
    enum reason *const latest = arena_alloc(builds->count, sizeof *latest);
    struct compile_entry *entries;
    const size_t count = compile_log_read(settings, &entries);
    for (const struct compile_entry *it = entries; it < entries + count; it++)
        if (strings_sorted_contain(&sources, it->source))
            latest[strings_sorted_index(&sources, it->source)] = it->reason;
    for (size_t i = 0; i < builds->count; i++) {
        if (latest[i] == REASON_NONE)
            continue;
        struct build_record *const build = &builds->items[i];
        build->choices = NULL;
        build->covered = NULL;
        build->count = 0;
        build->note = string_format(NOTE_PLAN_IGNORED "the latest compile was a plain one (%s); %s",
                                    reason_summary(latest[i]), reason_cure(latest[i]));
    }
}

struct latest_builds latest_builds_find(const struct settings *settings, const char *plan_path,
                                        const struct text *plan_text)
{
    struct search search = {.root = path_resolve(path_directory(plan_path)),
                            .plan_id = hash_to_string(profile_plan_id(plan_path, plan_text))};
    feedback_stream(feedback_directory(settings), note_source, &search, &(struct strings){0});
    strings_sort_unique(&search.sources);
    struct latest_builds builds = {0};
    struct cache cache = cache_of(settings, true);
    for (size_t i = 0; i < search.sources.count; i++) {
        struct build_record build;
        struct hash contents;
        if (!file_hash(search.sources.items[i], &contents) ||
            !cache_find_latest(&cache, search.sources.items[i], &build) ||
            !is_under_plan(&search, &build))
            continue;
        *ARENA_PUSH(builds.items, builds.count) = build;
        if (!string_equal(hash_to_string(contents), build.source_hash))
            strings_add(&builds.edited, build.unit);
    }
    cache_close(&cache);
    apply_later_compiles(settings, &builds);
    return builds;
}

size_t latest_builds_covered(const struct build_record *build, struct covered_line **lines)
{
    const struct strings items = strings_split(build->covered ? build->covered : "", " ");
    *lines = arena_alloc(items.count, sizeof **lines);
    for (size_t i = 0; i < items.count; i++) {
        char *rest;
        struct covered_line *const line = &(*lines)[i];
        line->id = strtoull(items.items[i], &rest, 16);
        const unsigned long percent = strtoul(rest + (*rest == ':'), &rest, 10);
        line->percent = percent < 100 ? (unsigned)percent : 100;
        line->has_counters = *rest == ':';
        line->number = (uint32_t)strtoul(rest + line->has_counters, NULL, 10);
    }
    return items.count;
}
