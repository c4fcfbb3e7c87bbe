#include "ccwrap/decide/function_table.h"

#include "base/arena.h"
#include "extract/names.h"
#include "extract/source/overloads.h"

#include <inttypes.h>
#include <string.h>

/* Keeps what has been decided, and takes the rest from the source. */
static void describe_from_source(const struct unit_analysis *analysis,
                                 const struct source_function *function,
                                 struct function_record *record)
{
    record->name = function->name;
    record->hash = hash_to_string(function->hash);
    record->sketch = analysis->has_sketches && function->features.known[GROUP_SOURCE]
                         ? string_format("%016" PRIx64, function->sketch)
                         : NULL;
    record->origin = record->origin != ORIGIN_UNKNOWN ? record->origin : ORIGIN_NONE;
    record->line = function->line;
    record->shared = function->shared;
    record->features = function->features;
}

void function_table_start(struct unit_analysis *analysis)
{
    analysis->functions = arena_alloc(analysis->code.count, sizeof *analysis->functions);
    for (size_t i = 0; i < analysis->code.count; i++)
        describe_from_source(analysis, &analysis->code.functions[i], &analysis->functions[i]);
}

struct function_record *function_table_find(const struct unit_analysis *analysis, const char *name)
{
    const struct source_function *const function = source_find(&analysis->code, name);
    return function ? &analysis->functions[function - analysis->code.functions] : NULL;
}

/* Returns the record of the name's stem, or of a stem with fewer scopes, or NULL. The plugin looks
 * for a function's options in the same order. */
static const struct function_record *find_by_stem(const struct unit_analysis *analysis,
                                                  const char *name)
{
    char *const stem = string_copy(name);
    name_stem(name, stem);
    const struct function_record *found = NULL;
    for (const char *key = stem; !found && key; key = stem_shortened(key))
        found = function_table_find(analysis, key);
    return found;
}

static struct source_function find_in_source(const struct unit_setup *setup,
                                             const struct unit_analysis *analysis, const char *name)
{
    const struct source_function *const listed =
        setup->cplusplus ? NULL : source_find(&analysis->code, name);
    return listed ? *listed : overloads_describe(&analysis->code, name);
}

static void replace_list(const struct unit_setup *setup, struct unit_analysis *analysis,
                         struct strings *names)
{
    struct source_function *const functions = arena_alloc(names->count, sizeof *functions);
    struct function_record *const records = arena_alloc(names->count, sizeof *records);
    strings_sort_unique(names);
    for (size_t i = 0; i < names->count; i++) {
        const char *const name = names->items[i];

        const struct function_record *const same = function_table_find(analysis, name);
        const struct function_record *const earlier = same ? same : find_by_stem(analysis, name);
        functions[i] = find_in_source(setup, analysis, name);
        if (earlier)
            records[i] = *earlier;
        if (!same)
            describe_from_source(analysis, &functions[i], &records[i]);
    }
    analysis->code.functions = functions;
    analysis->functions = records;
    analysis->code.count = names->count;
}

void function_table_from_stems(const struct unit_setup *setup, struct unit_analysis *analysis,
                               const struct plan *plan)
{
    if (!setup->cplusplus)
        return;
    struct strings names = {0};
    for (size_t i = 0; i < analysis->code.definition_count; i++)
        strings_add(&names, analysis->code.definitions[i].name);
    /* Another file's pin holds here too if the function is shared. */
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (it->scope == SCOPE_FUNCTION && !string_equal(it->function, "*") &&
            (!it->tuned_for || string_equal(it->unit, "*") || string_equal(it->unit, setup->name)))
            strings_add(&names, it->function);
    replace_list(setup, analysis, &names);
}

void function_table_from_report(const struct unit_setup *setup, struct unit_analysis *analysis,
                                const struct plugin_report *report, const struct strings *more)
{
    if (!setup->cplusplus)
        return;
    struct strings names = {0};
    strings_extend(&names, more);
    for (const struct plugin_entry *it = report->entries; it < report->entries + report->count;
         it++)
        /* Leave out the standard library's functions that were inlined everywhere; there are
         * thousands. */
        if (it->compiled ||
            overloads_describe(&analysis->code, it->name).features.known[GROUP_SOURCE])
            strings_add(&names, it->name);
    replace_list(setup, analysis, &names);
}

void function_table_add_asked(const struct unit_setup *setup, struct unit_analysis *analysis)
{
    struct strings names = {0};
    for (size_t i = 0; i < analysis->asked_count; i++)
        if (!function_table_find(analysis, analysis->asked[i].name))
            strings_add(&names, analysis->asked[i].name);
    if (names.count > 0) {
        for (size_t i = 0; i < analysis->code.count; i++)
            strings_add(&names, analysis->code.functions[i].name);
        replace_list(setup, analysis, &names);
    }
    for (struct function_record *it = analysis->functions;
         it < analysis->functions + analysis->code.count; it++)
        if (!it->note && !it->choices)
            it->note = NOTE_NO_CODE;
    for (size_t i = 0; i < analysis->asked_count; i++)
        *function_table_find(analysis, analysis->asked[i].name) = analysis->asked[i];
}

struct function_record function_table_describe(const struct unit_setup *setup,
                                               const struct unit_analysis *analysis,
                                               const char *name, struct source_function *source)
{
    *source = find_in_source(setup, analysis, name);
    struct function_record record = {0};
    describe_from_source(analysis, source, &record);
    return record;
}

void function_withdraw(struct function_record *function, enum origin origin, const char *note)
{
    if (!function->choices)
        return;
    function->choices = NULL;
    function->attribution = function->neighbours = NULL;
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
    function->origin = prediction->learnt ? ORIGIN_MODEL : ORIGIN_RULE;
    function->choices = choices_copy(&prediction->choices);
    function->gain = millionths(prediction->gain);
    function->confidence = millionths(prediction->confidence);
    function->attribution = prediction->attribution;
    function->neighbours = prediction->neighbours;
}
