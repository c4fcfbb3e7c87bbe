#include "measure/linked_units.h"

#include "base/arena.h"
#include "cache/feedback/feedback.h"
#include "extract/elf/object.h"

#include <string.h>

/* This bounds the memory where very many checkouts have the same sources. */
enum { MOST_FOUND_BYTES = 4 << 20 };

struct search {
    struct strings symbols; /* sorted, as from symbol_key() */
    /* A line for each source that was found, with its hash, a space and its name. It is reserved
     * beforehand, so that it outlives each record. */
    struct text found;
};

static const char *symbol_key(const char *name, uint64_t size)
{
    return string_format("%ju %s", (uintmax_t)size, name);
}

/* A unit is taken to be linked if the program has two of its functions, or half of them, with the
 * same names and sizes. Not all need to be there: the linker may drop some, and a function with
 * clones has several symbols. */
static bool consider(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct search *const search = context;
    const struct build_record *const build = &record->build;
    if (record->kind != RECORD_BUILD || !build->unit || !build->source_hash)
        return false;
    size_t emitted = 0;
    size_t linked = 0;
    for (const struct function_record *it = build->functions; it < build->functions + build->count;
         it++) {
        if (it->size > 0 && !it->shared) {
            emitted++;
            linked += strings_sorted_contain(&search->symbols, symbol_key(it->name, it->size));
        }
    }
    if (linked > 0 && (linked >= 2 || 2 * linked >= emitted) &&
        search->found.length < MOST_FOUND_BYTES) {
        text_format(&search->found, "%s ", build->source_hash);
        text_add_escaped(&search->found, build->unit, "");
        text_add(&search->found, "\n");
    }
    return false;
}

void linked_units_add(const struct hotspots *hotspots, const struct settings *settings,
                      struct run_record *run)
{
    struct strings files = {0};
    for (size_t i = 0; i < hotspots->count; i++)
        if (hotspots->items[i].build)
            strings_add(&files, hotspots->items[i].file);
    strings_sort_unique(&files);

    struct search search = {0};
    struct strings names = {0};
    for (size_t i = 0; i < files.count; i++) {
        struct object object = {0};
        object_read_path(files.items[i], false, &object);
        for (const struct object_symbol *it = object.symbols; it < object.symbols + object.count;
             it++) {
            strings_add(&names, it->origin);
            strings_add(&search.symbols, symbol_key(it->origin, it->size));
        }
    }
    if (names.count == 0)
        return;
    strings_sort(&search.symbols);
    text_reserve(&search.found, 1);
    feedback_find_builds(feedback_directory(settings), &names, consider, &search);

    struct strings lines = strings_split(text_string(&search.found), "\n");
    strings_sort_unique(&lines);
    for (size_t i = 0; i < lines.count; i++) {
        char *unit = string_copy(lines.items[i]);
        const char *const hash = strsep(&unit, " ");
        *ARENA_PUSH(run->functions, run->count) = (struct function_record){
            .unit = string_unescape(unit), .name = RECORD_WHOLE_FILE, .hash = hash};
    }
}

bool linked_units_sources(const char *path, struct strings *sources)
{
    struct object object = {0};
    const bool is_elf = object_read_path(path, false, &object);
    *sources = object.files;
    return is_elf;
}
