#include "ccwrap/verify_object.h"

#include "base/arena.h"
#include "ccwrap/function_table.h"
#include "ccwrap/job.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool all_among(const struct strings *names, const struct strings *sorted)
{
    for (size_t i = 0; i < names->count; i++)
        if (sorted->count == 0 || !bsearch(&names->items[i], sorted->items, sorted->count,
                                           sizeof *sorted->items, compare_names))
            return false;
    return true;
}

/* In freestanding code each function may use only what it used before: a call that is harmless
 * elsewhere in the file can be memcpy's call to itself. Otherwise the file's symbols are one list.
 */
static struct strings *allowed_symbols(const struct call *call, const struct unit *unit)
{
    const struct object *const plain = &unit->plain;
    const bool apart = call->command.freestanding;
    struct strings *const lists = arena_alloc(unit->record.count + 1, sizeof *lists);
    for (const struct object_symbol *it = plain->symbols; it < plain->symbols + plain->count;
         it++) {
        const struct function_record *const function = unit_function(unit, it->origin);
        if (!apart)
            strings_add(lists, it->name);
        if (!apart || function)
            strings_extend(apart ? &lists[function - unit->record.functions] : lists,
                           &it->references);
    }
    for (size_t i = 0; i < unit->record.count; i++)
        strings_sort(&lists[i]);
    return lists;
}

uint64_t *verify_function_sizes(const struct call *call, const struct unit *unit,
                                const struct object *object)
{
    uint64_t *const sizes = arena_alloc(unit->record.count, sizeof *sizes);
    const uint64_t mark = arena_mark();
    const struct strings *const allowed = allowed_symbols(call, unit);
    for (const struct object_symbol *it = object->symbols; it < object->symbols + object->count;
         it++) {
        const struct function_record *const function = unit_function(unit, it->origin);
        const size_t index = function ? (size_t)(function - unit->record.functions) : 0;
        if (function && sizes[index] != UINT64_MAX)
            sizes[index] =
                all_among(&it->references, &allowed[call->command.freestanding ? index : 0])
                    ? sizes[index] + it->size
                    : UINT64_MAX;
    }
    arena_release(mark);
    return sizes;
}

bool verify_object(const struct call *call, struct unit *unit, const struct object *object)
{
    static const char larger[] = "its decision made the code larger";
    static const char needy[] = "its decision made the code use another symbol";
    struct function_record *const functions = unit->record.functions;
    const uint64_t *const sizes = object ? verify_function_sizes(call, unit, object) : NULL;
    strings_sort(&unit->plain.undefined);
    bool needs_more = !object || !all_among(&object->undefined, &unit->plain.undefined);
    bool pinned = string_equal(unit->record.origin, ORIGIN_PLAN);
    for (size_t i = 0; object && i < unit->record.count; i++) {
        needs_more |= sizes[i] == UINT64_MAX && call->command.freestanding;
        pinned |= functions[i].flags && string_equal(functions[i].origin, ORIGIN_PLAN);
    }
    const bool grew = object && !pinned && unit->objective == OBJECTIVE_SIZE &&
                      object->code_size > unit->plain.code_size;
    if (!needs_more && !grew)
        return true;

    bool has_withdrawn = false;
    for (size_t i = 0; object && !unit->has_withdrawn && i < unit->record.count; i++) {
        if (functions[i].flags &&
            (sizes[i] == UINT64_MAX || (grew && sizes[i] > functions[i].size))) {
            function_withdraw(&functions[i], ORIGIN_NONE, sizes[i] == UINT64_MAX ? needy : larger);
            has_withdrawn = true;
        }
    }
    if (!has_withdrawn || !call->toolchain.plugin) {
        for (size_t i = 0; i < unit->record.count; i++)
            function_withdraw(&functions[i], ORIGIN_NONE,
                              needs_more ? needy : "the decisions made the file larger");
        unit->file_job = (struct text){0};
        unit->record.flags = unit->record.origin = NULL;
    }
    unit->has_withdrawn = true;
    job_write(call, unit);
    return false;
}
