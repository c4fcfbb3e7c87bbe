#include "learn/measure/hotspots.h"

#include "base/arena.h"
#include "base/command.h"
#include "base/file.h"
#include "base/path.h"
#include "cache/cache.h"
#include "cache/feedback.h"
#include "extract/object.h"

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
    *added = (struct hotspot){.file = file, .source = source, .function.name = name};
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

static const struct function_record *function_in(const struct record *build,
                                                 const struct hotspot *hotspot)
{
    if (!hotspot->function.name || !build->source ||
        (hotspot->source && !string_equal(hotspot->source, path_base(build->source))))
        return NULL;
    for (size_t i = 0; i < build->count; i++)
        if (string_equal(build->functions[i].name, hotspot->function.name))
            return &build->functions[i];
    return NULL;
}

/* How much of their paths a build and a binary share. A copy of a project has the same functions.
 */
static size_t closeness(const struct record *build, const char *file)
{
    const char *const path = build->object ? build->object : build->source;
    size_t shared = 0;
    while (path[shared] && path[shared] == file[shared])
        shared++;
    return shared;
}

static bool is_intact(const struct record *build)
{
    struct hash now;
    return !build->object || !file_hash(build->object, &now) ||
           string_equal(hash_to_string(now), build->object_hash);
}

static void offer(struct hotspot *hotspot, const struct record *build)
{
    const struct function_record *const function = function_in(build, hotspot);
    if (!function || (hotspot->build &&
                      closeness(build, hotspot->file) < closeness(hotspot->build, hotspot->file)))
        return;
    /* Only an object that holds machine code has sizes. Otherwise the binary must not be older. */
    const bool sized = build->object && !string_equal(build->method, "link");
    if (sized ? function->size != hotspot->function.size
              : build->object && file_change_time(build->object) > file_change_time(hotspot->file))
        return;
    const struct function_record seen = hotspot->function;
    hotspot->build = build;
    hotspot->function = (struct function_record){.unit = build->unit,
                                                 .name = seen.name,
                                                 .hash = function->hash,
                                                 .origin = function->origin,
                                                 .flags = function->flags,
                                                 .size = seen.size,
                                                 .samples = seen.samples,
                                                 .features = function->features};
}

struct gathering {
    const struct hotspots *hotspots;
    struct record *builds;
    size_t count;
};

static void gather(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct gathering *const gathering = context;
    bool wanted = false;
    for (size_t i = 0;
         string_equal(record->kind, RECORD_BUILD) && !wanted && i < gathering->hotspots->count; i++)
        wanted = function_in(record, &gathering->hotspots->items[i]) != NULL;
    if (wanted)
        *ARENA_PUSH(gathering->builds, gathering->count) = *record;
}

void hotspots_find_builds(struct hotspots *hotspots, const struct settings *settings)
{
    struct gathering gathering = {.hotspots = hotspots};
    feedback_each(feedback_directory(settings), gather, &gathering, &(struct strings){0});
    struct cache cache = cache_of(settings, false);
    for (struct record *build = gathering.builds; build < gathering.builds + gathering.count;
         build++) {
        /* A later compile may have taken older decisions from the cache. */
        struct record latest;
        if (cache_find_latest(&cache, build->object ? build->object : build->source, &latest))
            *build = latest;
        for (size_t i = is_intact(build) ? 0 : hotspots->count; i < hotspots->count; i++)
            offer(&hotspots->items[i], build);
    }
    cache_close(&cache);
}
