#include "measure/build/variant.h"

#include "base/arena.h"
#include "predict/plan/name_filter.h"

#include <string.h>

static const struct choices **copy_decisions(const struct choices *const *from, size_t count)
{
    const struct choices **const copy = arena_alloc(count, sizeof(const struct choices *));
    for (size_t i = 0; from && i < count; i++)
        copy[i] = from[i];
    return copy;
}

struct variant variant_copy(const struct program *program, const struct variant *other)
{
    return (struct variant){
        copy_decisions(other ? other->files : NULL, program->unit_count),
        copy_decisions(other ? other->functions : NULL, program->function_count),
        other ? other->hot : NULL, other ? other->link : NULL};
}

const struct choices *choices_overlay(const struct choices *under, const struct choices *over)
{
    struct choices both = under ? *under : (struct choices){0};
    choices_merge(&both, over);
    return choices_copy(&both);
}

const struct choices *choices_with(const struct choices *choices, size_t knob, uint8_t value)
{
    struct choices changed = choices ? *choices : (struct choices){0};
    changed.of[knob] = value;
    return choices_copy(&changed);
}

bool variant_has(const struct program *program, const struct variant *variant, size_t knob)
{
    for (size_t i = 0; i < program->unit_count; i++)
        if (variant->files[i] && variant->files[i]->of[knob])
            return true;
    return false;
}

bool variant_changes_memory(const struct variant *variant)
{
    return variant->link &&
           (variant->link->of[KNOB_ALLOCATOR] || variant->link->of[KNOB_HUGE_PAGES]);
}

static void add_function(const struct program *program, const struct program_function *function,
                         bool lasting, const struct decision *model, struct plan *plan)
{
    /* The linker may keep any unit's copy of a shared function. */
    const size_t count = function->shared ? 1 : function->place_count;
    for (const struct place *place = function->places; place < function->places + count; place++)
        if (place->has_code || !function->places[0].has_code) {
            struct decision *const entry = ARENA_PUSH(plan->entries, plan->count);
            *entry = *model;
            entry->unit = function->shared ? "*" : program->units[place->unit].name;
            entry->function = function->name;
            entry->tuned_for = place->hash;
            entry->sketch = lasting ? place->sketch : NULL;
        }
}

static void add_file(struct plan *plan, const char *unit, const struct choices *choices)
{
    *ARENA_PUSH(plan->entries, plan->count) =
        (struct decision){.unit = unit, .scope = SCOPE_FILE, .choices = *choices, .tuned_for = ""};
}

/* The line for all links keeps `allow` from adding what was not measured. */
static void add_links(const struct program *program, const struct variant *variant,
                      struct plan *plan)
{
    struct decision line = {.scope = SCOPE_LINK, .tuned_for = ""};
    if (variant->link)
        line.choices = *variant->link;
    for (size_t i = 0; i < plan->count; i++)
        line.choices.of[KNOB_LTO] |= plan->entries[i].choices.of[KNOB_LTO];
    for (size_t i = 0; variant_changes_memory(variant) && i < program->executables.count; i++) {
        line.unit = program->executables.items[i];
        *ARENA_PUSH(plan->entries, plan->count) = line;
    }
    line.unit = "*";
    line.choices = choices_with_trait(&line.choices, KNOB_STARTS_IN_COMPILE);
    *ARENA_PUSH(plan->entries, plan->count) = line;
}

/* With `shares`, which has an entry for each function, the lines get what they need to last. */
static struct plan plan_of(const struct program *program, const struct variant *variant,
                           const double *shares)
{
    struct plan plan = {.compiler = program->compiler};
    strings_extend(&plan.configurations, &program->configurations);
    for (const struct decision *it = program->pins.entries;
         it < program->pins.entries + program->pins.count; it++)
        if (!it->tuned_for || it->scope != SCOPE_LINK ||
            !strings_contain(&program->executables, it->unit))
            *ARENA_PUSH(plan.entries, plan.count) = *it;
    for (size_t i = 0; i < program->unit_count; i++)
        if (variant->files[i])
            add_file(&plan, program->units[i].name, variant->files[i]);
    for (size_t i = 0; i < program->function_count; i++)
        if (variant->functions[i])
            add_function(
                program, &program->functions[i], shares != NULL,
                &(const struct decision){.choices = *variant->functions[i],
                                         .percent = shares ? (unsigned)(100 * shares[i] + 0.5) : 0},
                &plan);
    if (variant->link || (shares && program->has_consent))
        add_links(program, variant, &plan);
    return plan;
}

static void add_catch_all(const struct program *program, struct plan *plan)
{
    if (!plan_find(&program->pins, "*", "*"))
        *ARENA_PUSH(plan->entries, plan->count) = (struct decision){.unit = "*", .function = "*"};
}

struct plan variant_plan(const struct program *program, const struct variant *variant)
{
    struct plan plan = plan_of(program, variant, NULL);
    add_catch_all(program, &plan);
    return plan;
}

/* Whether another program's tuned lines are of version 1, which lists no names. */
static bool pins_need_catch_all(const struct plan *pins)
{
    for (const struct decision *it = pins->entries; it < pins->entries + pins->count; it++)
        if (it->tuned_for && it->scope != SCOPE_LINK && !plan_known_functions(pins, it->unit))
            return true;
    return false;
}

struct plan variant_lasting_plan(const struct program *program, const struct variant *variant,
                                 const double *shares)
{
    struct plan plan = plan_of(program, variant, shares);
    struct choices for_new_files = {0};
    for (size_t i = 0; i < program->unit_count; i++) {
        const struct program_unit *const unit = &program->units[i];
        *ARENA_PUSH(plan.entries, plan.count) =
            (struct decision){.unit = unit->name,
                              .function = "*",
                              .tuned_for = "",
                              .sketch = name_filter_make(&unit->defined)};
        if (!variant->files[i])
            continue;
        const struct choices profile = choices_in_phase(variant->files[i], PHASE_PROFILE);
        choices_merge(&for_new_files, &profile);
        const struct choices processor = choices_in_phase(variant->files[i], PHASE_PROCESSOR);
        choices_merge(&for_new_files, &processor);
        const struct choices link = choices_in_phase(variant->files[i], PHASE_LINK);
        choices_merge(&for_new_files, &link);
    }
    if (!choices_is_empty(&for_new_files))
        add_file(&plan, "*", &for_new_files);
    if (pins_need_catch_all(&program->pins))
        add_catch_all(program, &plan);
    plan_sort(&plan);
    return plan;
}

/* A function from a system header may be emitted by any unit, once inlining changes. */
static bool concerns(const struct program *program, const struct decision *entry, size_t unit)
{
    if (!string_equal(entry->unit, "*"))
        return string_equal(entry->unit, program->units[unit].name);
    const size_t index =
        entry->tuned_for && entry->function ? program_find(program, entry->function) : SIZE_MAX;
    if (index == SIZE_MAX)
        return true;
    const struct program_function *const function = &program->functions[index];
    bool defined = !function->features.known[GROUP_SOURCE] && program->units[unit].cplusplus;
    for (size_t i = 0; i < function->place_count; i++)
        defined |= function->places[i].unit == unit;
    return defined;
}

struct hash *plan_unit_keys(const struct program *program, const struct plan *plan)
{
    struct hash *const unit_keys = arena_alloc(program->unit_count, sizeof *unit_keys);
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        for (size_t i = 0;
             it->scope != SCOPE_LINK && !choices_is_empty(&it->choices) && i < program->unit_count;
             i++) {
            if (concerns(program, it, i)) {
                hash_add_string(&unit_keys[i], it->function ? it->function : "");
                hash_add_bytes(&unit_keys[i], &it->choices, sizeof it->choices);
            }
        }
    }
    return unit_keys;
}
