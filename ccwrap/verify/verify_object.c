#include "ccwrap/verify/verify_object.h"

#include "base/arena.h"
#include "ccwrap/decide/function_table.h"

#include <stdlib.h>
#include <string.h>

static bool all_among(const struct strings *names, const struct strings *sorted)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strings_sorted_contain(sorted, names->items[i]))
            return false;
    return true;
}

/* Returns sorted lists of the symbols that may be referred to. In freestanding code each function
 * has its own list, of what it used in the probe: a call to memcpy is harmless in most functions,
 * but not in memcpy itself. Otherwise the first list serves the whole file. */
static struct strings *allowed_symbols(const struct call *call,
                                       const struct unit_analysis *analysis)
{
    const struct object *const plain = &analysis->probe.object;
    const bool per_function = call->command.freestanding;
    struct strings *const lists = arena_alloc(analysis->code.count + 1, sizeof *lists);
    for (const struct object_symbol *it = plain->symbols; it < plain->symbols + plain->count;
         it++) {
        const struct function_record *const function = function_table_find(analysis, it->origin);
        if (!per_function)
            strings_add(lists, it->name);
        if (!per_function || function)
            strings_extend(per_function ? &lists[function - analysis->functions] : lists,
                           &it->references);
    }
    for (size_t i = 0; i < analysis->code.count; i++)
        strings_sort(&lists[i]);
    return lists;
}

uint64_t *verify_function_sizes(const struct call *call, const struct unit_analysis *analysis,
                                const struct object *object)
{
    uint64_t *const sizes = arena_alloc(analysis->code.count, sizeof *sizes);
    const uint64_t mark = arena_mark();
    const struct strings *const allowed = allowed_symbols(call, analysis);
    for (const struct object_symbol *it = object->symbols; it < object->symbols + object->count;
         it++) {
        const struct function_record *const function = function_table_find(analysis, it->origin);
        const size_t index = function ? (size_t)(function - analysis->functions) : 0;
        if (function && sizes[index] != UINT64_MAX)
            sizes[index] =
                all_among(&it->references, &allowed[call->command.freestanding ? index : 0])
                    ? sizes[index] + it->size + it->table_size
                    : UINT64_MAX;
    }
    const struct object *const plain = &analysis->probe.object;
    for (const struct object_symbol *it = plain->symbols; it < plain->symbols + plain->count;
         it++) {
        const struct function_record *const function = function_table_find(analysis, it->origin);
        uint64_t *const size = function ? &sizes[function - analysis->functions] : NULL;
        if (size && *size != 0 && *size != UINT64_MAX)
            *size = *size > it->table_size ? *size - it->table_size : 1;
    }
    arena_release(mark);
    return sizes;
}

/* A function's size also depends on the registers that its callees use, so the smallest of each can
 * add up to more than one trial did. */
static bool fall_back_to_standard(const struct call *call, struct unit_analysis *analysis,
                                  const struct object *object)
{
    const uint64_t limit = analysis->standard.flash_size;
    analysis->standard.flash_size = 0;
    if (limit == 0 || limit > analysis->probe.object.flash_size || object->flash_size <= limit)
        return false;
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct function_record *const function = &analysis->functions[i];
        struct choices choices =
            analysis->standard.choices[i] ? *analysis->standard.choices[i] : (struct choices){0};
        choices_drop_user_options(&choices, &call->reserved);
        if (function->ineligible || function->origin == ORIGIN_PLAN ||
            function->origin == ORIGIN_USER)
            continue;
        function->choices = choices_copy(&choices);
        function->origin = function->choices ? ORIGIN_MODEL : ORIGIN_NONE;
        function->note = "the file is smallest with the first candidate for each function";
    }
    return true;
}

bool verify_object(const struct call *call, const struct unit_setup *setup,
                   struct unit_analysis *analysis, const struct object *object)
{
    static const char larger_note[] = "its decision made the code larger";
    static const char new_symbol_note[] = "its decision made the code use another symbol";
    struct function_record *const functions = analysis->functions;
    const uint64_t *const sizes = object ? verify_function_sizes(call, analysis, object) : NULL;
    strings_sort(&analysis->probe.object.undefined);
    bool needs_new_symbol =
        !object || !all_among(&object->undefined, &analysis->probe.object.undefined);
    bool pinned = analysis->file.decision.origin == ORIGIN_PLAN;
    for (size_t i = 0; object && i < analysis->code.count; i++) {
        needs_new_symbol |= sizes[i] == UINT64_MAX && call->command.freestanding;
        pinned |= functions[i].choices && functions[i].origin == ORIGIN_PLAN;
    }
    const bool grew = object && !pinned && setup->objective == OBJECTIVE_SIZE &&
                      (object->code_size > analysis->probe.object.code_size ||
                       object->flash_size > analysis->probe.object.flash_size);
    if (object && !pinned && fall_back_to_standard(call, analysis, object))
        return false;
    if (!needs_new_symbol && !grew)
        return true;

    bool has_withdrawn = false;
    for (size_t i = 0; object && !analysis->has_withdrawn && i < analysis->code.count; i++) {
        if (functions[i].choices &&
            (sizes[i] == UINT64_MAX || (grew && sizes[i] > functions[i].size))) {
            function_withdraw(&functions[i], ORIGIN_NONE,
                              sizes[i] == UINT64_MAX ? new_symbol_note : larger_note);
            has_withdrawn = true;
        }
    }
    if (!has_withdrawn || !call->toolchain.plugin) {
        for (size_t i = 0; i < analysis->code.count; i++)
            function_withdraw(&functions[i], ORIGIN_NONE,
                              needs_new_symbol ? new_symbol_note
                                               : "the decisions made the file larger");
        /* If the object differs with no other decision, those for the link must go too. */
        if (analysis->keeps_only_link_choices)
            analysis->file.decision = (struct decision){0};
        file_decision_keep_link_choices(&analysis->file);
        analysis->keeps_only_link_choices = true;
    }
    analysis->has_withdrawn = true;

    return false;
}
