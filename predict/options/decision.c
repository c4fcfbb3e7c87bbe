#include "predict/options/decision.h"
#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

static const char *const origin_names[] = {[ORIGIN_NONE] = "none",
                                           [ORIGIN_RULE] = "rule",
                                           [ORIGIN_MODEL] = "model",
                                           [ORIGIN_PLAN] = "plan",
                                           [ORIGIN_USER] = "user"};

const char *origin_name(enum origin origin)
{
    return origin_names[origin];
}

enum origin origin_find(const char *name)
{
    for (enum origin origin = ORIGIN_NONE; origin < COUNT_OF(origin_names); origin++)
        if (string_equal(name, origin_names[origin]))
            return origin;
    return ORIGIN_UNKNOWN;
}

int decision_compare(const void *left, const void *right)
{
    const struct decision *const a = left;
    const struct decision *const b = right;
    int order = strcmp(a->unit, b->unit);
    if (order == 0)
        order = (a->scope < b->scope) - (a->scope > b->scope);
    if (order == 0 && a->scope == SCOPE_FUNCTION)
        order = strcmp(a->function, b->function);
    return order ? order : !!a->tuned_for - !!b->tuned_for;
}

bool decision_is_for_any_function(const struct decision *decision)
{
    return decision->scope == SCOPE_FUNCTION && string_equal(decision->function, "*");
}

bool decision_is_catch_all(const struct decision *decision)
{
    return string_equal(decision->unit, "*") && decision_is_for_any_function(decision) &&
           !decision->tuned_for && choices_is_empty(&decision->choices);
}

bool decision_is_stale(const struct decision *decision, const char *hash)
{
    return decision->tuned_for && !string_after(hash, decision->tuned_for);
}

bool decision_holds(const struct decision *decision, const char *hash, uint64_t sketch)
{
    /* So many of the 64 bits differ, on average, when a third of the runs of tokens are new. */
    enum { MOST_CHANGED_BITS = 17 };
    return !decision_is_stale(decision, hash) ||
           (decision->sketch && __builtin_popcountll(strtoull(decision->sketch, NULL, 16) ^
                                                     sketch) <= MOST_CHANGED_BITS);
}

const char *decision_restrict(struct decision *decision, enum family family,
                              const struct reserved_knobs *reserved)
{
    if (choices_is_empty(&decision->choices))
        return NULL;
    choices_keep_for(&decision->choices, family);
    if (choices_is_empty(&decision->choices)) {
        decision->origin = ORIGIN_NONE;
        return "its line in the plan is for another compiler";
    }
    choices_drop_user_options(&decision->choices, reserved);
    if (choices_is_empty(&decision->choices)) {
        decision->origin = ORIGIN_USER;
        return "the command line sets these options itself";
    }
    return NULL;
}
