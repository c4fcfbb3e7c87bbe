#include "measure/hotspots.h"

#include "base/arena.h"
#include "base/compiler/command.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/decisions/cache.h"
#include "cache/feedback/feedback.h"
#include "extract/elf/object.h"

#include <stdlib.h>
#include <string.h>

static struct hotspot *hotspot_for(struct hotspots *hotspots, const char *file,
                                   const struct object *object, const struct object_symbol *symbol)
{
    const char *const name = symbol ? symbol->origin : NULL;
    const char *const source =
        symbol && symbol->file && path_is_source(symbol->file) ? path_base(symbol->file) : NULL;
    for (struct hotspot *it = hotspots->items; it < hotspots->items + hotspots->count; it++) {
        const bool same_name = name ? string_equal(it->function.name, name) : !it->function.name;
        if (it->file == file && same_name &&
            (!source || !it->source || string_equal(source, it->source)))
            return it;
    }
    struct hotspot *const added = ARENA_PUSH(hotspots->items, hotspots->count);
    *added = (struct hotspot){
        .file = file, .source = source, .sources_of_file = object->files, .function.name = name};
    for (const struct object_symbol *it = object->symbols;
         name && it < object->symbols + object->count; it++)
        if (string_equal(it->origin, name) &&
            (!source || !it->file || string_equal(path_base(it->file), source)))
            added->function.size += it->size;
    return added;
}

static void add_file(struct hotspots *hotspots, const char *file, const struct samples *samples)
{
    struct object object = {0};
    object_read_path(file, false, &object);
    uint64_t *const counts = arena_alloc(object.count + 1, sizeof *counts);
    for (const struct sample *it = samples->items; it < samples->items + samples->count; it++) {
        if (!string_equal(it->file, file))
            continue;
        const struct object_symbol *const symbol = object_symbol_at(&object, it->offset);
        counts[symbol ? (size_t)(symbol - object.symbols) : object.count]++;
    }
    for (size_t i = 0; i <= object.count; i++)
        if (counts[i] > 0)
            hotspot_for(hotspots, file, &object, i < object.count ? &object.symbols[i] : NULL)
                ->function.samples += counts[i];
}

static int by_samples(const void *left, const void *right)
{
    const uint64_t a = ((const struct hotspot *)left)->function.samples;
    const uint64_t b = ((const struct hotspot *)right)->function.samples;
    return (a < b) - (a > b);
}

struct hotspots hotspots_of(const struct samples *samples)
{
    struct hotspots hotspots = {0};
    struct strings files = {0};
    for (const struct sample *it = samples->items; it < samples->items + samples->count; it++)
        if (it->file && !strings_contain(&files, it->file))
            strings_add(&files, it->file);
    for (size_t i = 0; i < files.count; i++)
        add_file(&hotspots, files.items[i], samples);
    if (hotspots.count > 1)
        qsort(hotspots.items, hotspots.count, sizeof *hotspots.items, by_samples);
    return hotspots;
}

static const struct function_record *function_in(const struct build_record *build,
                                                 const struct hotspot *hotspot)
{
    if (!hotspot->function.name || !build->source ||
        (hotspot->source && !string_equal(hotspot->source, path_base(build->source))))
        return NULL;
    return function_record_find(build->functions, build->count, hotspot->function.name);
}

/* How much of their paths a build and a binary share. A copy of a project has the same functions.
 */
static size_t closeness(const struct build_record *build, const char *file)
{
    const char *const path = build->object ? build->object : build->source;
    size_t shared = 0;
    while (path[shared] && path[shared] == file[shared])
        shared++;
    return shared;
}

static bool is_intact(const struct build_record *build)
{
    struct hash now;
    return !build->object || !file_hash(build->object, &now) ||
           string_equal(hash_to_string(now), build->object_hash);
}

/* Whether the build could have made the hotspot's code. */
static bool fits(const struct hotspot *hotspot, const struct build_record *build)
{
    const struct function_record *const function = function_in(build, hotspot);
    if (!function)
        return false;
    const bool at_link = string_equal(build->method, "link");
    if (!at_link && hotspot->sources_of_file.count > 0 &&
        !strings_contain(&hotspot->sources_of_file, path_base(build->source)))
        return false;
    /* Only an object that holds machine code has sizes. Otherwise the binary must not be older. */
    if (build->object && !at_link)
        return function->size == hotspot->function.size;
    return !build->object || file_change_time(build->object) <= file_change_time(hotspot->file);
}

/* The closest build that fits a hotspot so far. It is kept as text in a buffer that the next one
 * reuses, because any number of builds may fit. */
struct best_build {
    struct text record;
    size_t closeness;
};

struct search {
    const struct hotspots *hotspots;
    struct best_build *best; /* one for each hotspot */
    struct cache cache;
};

static void offer(struct search *search, const struct build_record *build)
{
    bool checked = false;
    for (size_t i = 0; i < search->hotspots->count; i++) {
        const struct hotspot *const hotspot = &search->hotspots->items[i];
        struct best_build *const best = &search->best[i];
        if (!fits(hotspot, build) || closeness(build, hotspot->file) < best->closeness)
            continue;
        if (!checked && !is_intact(build))
            return;
        checked = true;
        best->closeness = closeness(build, hotspot->file);
        best->record.length = 0;
        record_write(&(const struct record){RECORD_BUILD, .build = *build}, &best->record);
    }
}

static bool consider(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct search *const search = context;
    bool wanted = false;
    for (size_t i = 0; record->kind == RECORD_BUILD && !wanted && i < search->hotspots->count; i++)
        wanted = function_in(&record->build, &search->hotspots->items[i]) != NULL;
    if (!wanted)
        return false;
    /* A later compile may have taken older decisions from the cache. */
    struct build_record latest;
    const char *const path = record->build.object ? record->build.object : record->build.source;
    offer(search, cache_find_latest(&search->cache, path, &latest) ? &latest : &record->build);
    store_release_writes(&search->cache.recent); /* a hit in the older generation queues one */
    return false;
}

static void attribute(struct hotspot *hotspot, const struct text *text)
{
    struct record *const record = arena_alloc(1, sizeof *record);
    if (!record_parse(text->data, text->length, record))
        return;
    const struct build_record *const build = &record->build;
    const struct function_record *const function = function_in(build, hotspot);
    const struct function_record seen = hotspot->function;
    hotspot->build = build;
    hotspot->function = (struct function_record){.unit = build->unit,
                                                 .name = seen.name,
                                                 .hash = function->hash,
                                                 .origin = function->origin,
                                                 .choices = function->choices,
                                                 .size = seen.size,
                                                 .samples = seen.samples,
                                                 .features = function->features};
}

void hotspots_find_builds(struct hotspots *hotspots, const struct settings *settings)
{
    struct search search = {.hotspots = hotspots,
                            .best = arena_alloc(hotspots->count, sizeof *search.best),
                            .cache = cache_of(settings, true)};
    struct strings names = {0};
    for (size_t i = 0; i < hotspots->count; i++) {
        text_reserve(&search.best[i].record, 1); /* now, so that it outlives each record */
        if (hotspots->items[i].function.name)
            strings_add(&names, hotspots->items[i].function.name);
    }
    if (names.count > 0)
        feedback_find_builds(feedback_directory(settings), &names, consider, &search);
    cache_close(&search.cache);
    for (size_t i = 0; i < hotspots->count; i++)
        attribute(&hotspots->items[i], &search.best[i].record);
}
