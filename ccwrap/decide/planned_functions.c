#include "ccwrap/decide/planned_functions.h"

#include "ccwrap/decide/function_table.h"
#include "predict/plan/name_filter.h"

/* In C++, the stems of the definitions stand for the functions. */
static struct source_function *definitions_of(const struct unit_setup *setup,
                                              const struct source_unit *code, size_t *count)
{
    *count = setup->cplusplus ? code->definition_count : code->count;
    return setup->cplusplus ? code->definitions : code->functions;
}

const char *planned_functions_keys(const struct unit_setup *setup, const struct source_unit *code)
{
    size_t count;
    const struct source_function *const functions = definitions_of(setup, code, &count);
    struct strings keys = {0};
    for (size_t i = 0; i < count; i++)
        if (!functions[i].in_header)
            strings_add(&keys, name_filter_key(functions[i].name));
    return strings_join(&keys, " ");
}

static bool has_stale_line(const struct unit_setup *setup, const struct unit_analysis *analysis)
{
    const struct plan *const plan = &analysis->plan;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        if (!it->tuned_for || it->scope != SCOPE_FUNCTION || decision_is_for_any_function(it) ||
            !(string_equal(it->unit, setup->name) || string_equal(it->unit, "*")))
            continue;
        struct source_function source;
        const struct function_record function =
            function_table_describe(setup, analysis, it->function, &source);
        if (source.features.known[GROUP_SOURCE] &&
            !decision_holds(it, function.hash, source.sketch))
            return true;
    }
    return false;
}

bool planned_functions_mark_new(const struct unit_setup *setup, struct unit_analysis *analysis)
{
    const char *const known = plan_known_functions(&analysis->plan, setup->name);
    size_t count;
    struct source_function *const functions = definitions_of(setup, &analysis->code, &count);
    bool any = false;
    for (struct source_function *it = functions; it < functions + count; it++) {
        it->is_new = !known || (!it->in_header && !name_filter_has(known, it->name));
        any |= it->is_new;
    }
    return plan_find(&analysis->plan, setup->name, "*") ||
           (known && !any && !has_stale_line(setup, analysis));
}

const struct decision *planned_functions_find(const struct unit_setup *setup,
                                              const struct plan *plan,
                                              const struct source_function *function)
{
    const struct decision *const own = plan_find_function(plan, setup->name, function->name,
                                                          function->shared, function->in_header);
    if (!function->is_new || (own && !decision_is_catch_all(own)))
        return own;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (it->sketch && string_equal(it->function, function->name) &&
            decision_holds(it, hash_to_string(function->hash), function->sketch))
            return it;
    return own;
}
