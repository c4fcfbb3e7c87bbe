#include "profile/profile_plan.h"

#include "base/arena.h"

static void add_file(struct plan *plan, const char *unit, const struct choices *choices)
{
    *ARENA_PUSH(plan->entries, plan->count) =
        (struct decision){.unit = unit, .scope = SCOPE_FILE, .choices = *choices, .tuned_for = ""};
}

struct plan profile_plan_extend(const struct plan *old, const struct choices *choices,
                                bool drop_tuned)
{
    struct plan plan = {0};
    struct choices for_tuned = choices_in_phase(choices, PHASE_PROFILE);
    const struct choices for_links = choices_in_phase(choices, PHASE_LINK);
    choices_merge(&for_tuned, &for_links);
    bool has_tuned_functions = false;
    for (const struct decision *it = old->entries; it < old->entries + old->count; it++) {
        const bool for_all_files = it->scope == SCOPE_FILE && string_equal(it->unit, "*");
        if (it->tuned_for && (drop_tuned || for_all_files))
            continue;
        struct decision *const entry = ARENA_PUSH(plan.entries, plan.count);
        *entry = *it;
        has_tuned_functions |= it->tuned_for && it->scope == SCOPE_FUNCTION;
        if (it->tuned_for && it->scope == SCOPE_FILE) {
            entry->choices.of[KNOB_PARTIAL_TRAINING] = 0;
            choices_merge(&entry->choices, &for_tuned);
        } else if (it->tuned_for && decision_is_for_any_function(it) &&
                   !plan_find_file(old, it->unit)) {
            add_file(&plan, it->unit, &for_tuned);
        }
    }
    const struct decision *const earlier = drop_tuned ? NULL : plan_find_file(old, "*");
    struct choices for_all = {0};
    if (earlier && earlier->tuned_for)
        for_all = choices_in_phase(&earlier->choices, PHASE_PROCESSOR);
    choices_merge(&for_all, choices);
    add_file(&plan, "*", &for_all);
    if (has_tuned_functions)
        strings_extend(&plan.configurations, &old->configurations);
    plan_sort(&plan);
    return plan;
}

void profile_plan_renew_links(struct plan *plan, const struct choices *for_files, bool keep,
                              bool decides)
{
    struct choices for_all = choices_in_phase(for_files, PHASE_LINK);
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        const struct choices own = choices_in_phase(&it->choices, PHASE_LINK);
        keep |= it->tuned_for && it->scope == SCOPE_FUNCTION;
        if (it->scope == SCOPE_FILE)
            choices_merge(&for_all, &own);
    }
    size_t count = 0;
    for (struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        if (it->tuned_for && it->scope == SCOPE_LINK) {
            decides |= keep;
            if (!keep || string_equal(it->unit, "*"))
                continue;
            it->choices = choices_with_trait(&it->choices, KNOB_CHANGES_MEMORY);
            choices_merge(&it->choices, &for_all);
        }
        plan->entries[count++] = *it;
    }
    plan->count = count;
    if (decides)
        *ARENA_PUSH(plan->entries, plan->count) = (struct decision){
            .unit = "*", .scope = SCOPE_LINK, .choices = for_all, .tuned_for = ""};
    plan_sort(plan);
}

void profile_plan_keep_other_family(const struct plan *old, enum family family,
                                    struct choices *choices)
{
    const struct decision *const earlier = plan_find_file(old, "*");
    for (size_t knob = 0; earlier && earlier->tuned_for && knob < KNOB_COUNT; knob++)
        if (!knob_is_for(knob, family))
            choices->of[knob] = earlier->choices.of[knob];
}
