#include "cli/latest_builds.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/decisions/cache.h"
#include "cache/feedback/feedback.h"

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

struct latest_builds latest_builds_find(const struct settings *settings, const char *root,
                                        const char *plan_id)
{
    struct search search = {.root = root, .plan_id = plan_id};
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
    return builds;
}
