#include "ccwrap/function_table.h"

#include "base/arena.h"
#include "extract/names.h"
#include "extract/overloads.h"

#include <string.h>

/* Keeps what has been decided, and takes the rest from the source. */
static void describe(const struct source_function *function, struct function_record *record)
{
    record->name = function->name;
    record->hash = hash_to_string(function->hash);
    record->origin = record->origin ? record->origin : ORIGIN_NONE;
    record->line = function->line;
    record->shared = function->shared;
    record->features = function->features;
}

void function_table_start(struct unit *unit)
{
    unit->record.count = unit->code.count;
    unit->record.functions = arena_alloc(unit->code.count, sizeof *unit->record.functions);
    for (size_t i = 0; i < unit->code.count; i++)
        describe(&unit->code.functions[i], &unit->record.functions[i]);
}

struct function_record *unit_function(const struct unit *unit, const char *name)
{
    const struct source_function *const function = source_find(&unit->code, name);
    return function ? &unit->record.functions[function - unit->code.functions] : NULL;
}

/* In the order that the plugin looks for a function's options. */
static const struct function_record *predecessor(const struct unit *unit, const char *name)
{
    char *const stem = string_copy(name);
    name_stem(name, stem);
    const struct function_record *found = NULL;
    for (const char *key = stem; !found && key; key = stem_shortened(key))
        found = unit_function(unit, key);
    return found;
}

static void replace_list(struct unit *unit, struct strings *names)
{
    struct source_function *const functions = arena_alloc(names->count, sizeof *functions);
    struct function_record *const records = arena_alloc(names->count, sizeof *records);
    size_t count = 0;
    strings_sort(names);
    for (size_t i = 0; i < names->count; i++) {
        const char *const name = names->items[i];
        if (i > 0 && string_equal(names->items[i - 1], name))
            continue;
        const struct function_record *const same = unit_function(unit, name);
        const struct function_record *const earlier = same ? same : predecessor(unit, name);
        functions[count] = overloads_describe(&unit->code, name);
        if (earlier)
            records[count] = *earlier;
        if (!same)
            describe(&functions[count], &records[count]);
        count++;
    }
    unit->code.functions = functions;
    unit->record.functions = records;
    unit->code.count = unit->record.count = count;
}

void function_table_from_stems(struct unit *unit, const struct plan *plan)
{
    if (!unit->cplusplus)
        return;
    struct strings names = {0};
    for (size_t i = 0; i < unit->code.definition_count; i++)
        strings_add(&names, unit->code.definitions[i].name);
    /* Another file's pin holds here too if the function is shared. */
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (*it->function && !string_equal(it->function, "*") &&
            (!it->tuned_for || string_equal(it->unit, "*") || string_equal(it->unit, unit->name)))
            strings_add(&names, it->function);
    replace_list(unit, &names);
}

void function_table_from_report(struct unit *unit, const struct plugin_report *report,
                                const struct strings *more)
{
    if (!unit->cplusplus)
        return;
    struct strings names = {0};
    strings_extend(&names, more);
    for (const struct plugin_entry *it = report->entries; it < report->entries + report->count;
         it++)
        /* The standard library's thousands of inlined functions would only be in the way. */
        if (it->compiled || overloads_describe(&unit->code, it->name).features.known[GROUP_SOURCE])
            strings_add(&names, it->name);
    replace_list(unit, &names);
}

void function_withdraw(struct function_record *function, const char *origin, const char *note)
{
    if (!function->flags)
        return;
    function->flags = function->attribution = function->neighbours = NULL;
    function->origin = origin;
    function->note = note;
    function->gain = function->confidence = 0;
}

static uint64_t millionths(double fraction)
{
    return fraction > 0 ? (uint64_t)(fraction * 1e6) : 0;
}

void function_take_prediction(struct function_record *function, const struct prediction *prediction)
{
    function->note = prediction->note;
    function->share = millionths(prediction->share);
    if (choices_is_empty(&prediction->choices))
        return;
    function->origin = ORIGIN_MODEL;
    function->flags = choices_to_string(&prediction->choices);
    function->gain = millionths(prediction->gain);
    function->confidence = millionths(prediction->confidence);
    function->attribution = prediction->attribution;
    function->neighbours = prediction->neighbours;
}
