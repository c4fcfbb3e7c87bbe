#include "profile/link_lines.h"
#include "base/arena.h"
#include "base/compiler/allocator.h"
#include "base/files/path.h"
#include "extract/elf/dynamic.h"
#include "extract/elf/heap_use.h"
#include "predict/rules/link.h"

/* A run with counters is slower, so that its shares are on the low side. */
static const double least_saving = 0.003, clear_saving = 0.05;

static struct allocator find_allocator(const char *driver, const struct choices *choices)
{
    struct compiler compiler;
    return compiler_find(driver ? driver : "cc", &compiler)
               ? allocator_find(&compiler, link_allocator_name(choices), false)
               : (struct allocator){0};
}

/* What would save at least that share, and is safe for the program. */
static struct choices choices_for(const struct program_memory *program, double saving)
{
    struct choices choices = memory_use_choices(&program->use, saving);
    struct heap_use use = {0};
    if (!choices_is_empty(&choices))
        heap_use_add_file(&use, program->path);
    choices.of[KNOB_ALLOCATOR] &= !heap_use_against_allocator(&use);
    choices.of[KNOB_HUGE_PAGES] &= !use.own_heap;
    return choices;
}

/* The knob's options are in the order in which they did best on the corpus. */
static void choose_allocator(const struct link_evidence *evidence, const char *name,
                             struct choices *choices)
{
    const char *const missing = allocator_missing(link_allocator_name(choices));
    while (choices->of[KNOB_ALLOCATOR] && !find_allocator(evidence->driver, choices).path)
        choices->of[KNOB_ALLOCATOR] = (uint8_t)((choices->of[KNOB_ALLOCATOR] + 1) %
                                                (knobs[KNOB_ALLOCATOR].non_default_count + 1));
    if (!choices->of[KNOB_ALLOCATOR])
        strings_add(evidence->warnings,
                    string_format("%s keeps its allocator, because %s", name, missing));
}

void link_lines_add(struct plan *plan, const struct link_evidence *evidence,
                    const struct consent *consent)
{
    const struct programs_memory *const programs = &evidence->programs;
    for (const struct program_memory *it = programs->items; it < programs->items + programs->count;
         it++) {
        /* libtool runs a copy that it has linked again under this name. */
        const char *const base = path_base(it->path);
        const char *const name =
            string_matches(it->path, "*/.libs/lt-*") ? string_after(base, "lt-") : base;
        const struct decision *const known = plan_find_link(plan, name);
        struct choices choices = choices_for(it, least_saving);
        for (size_t knob = 0; knob < KNOB_COUNT; knob++)
            choices.of[knob] &= choices.of[knob] && consent_has(consent, link_consent_word(knob));
        if (!known || !known->tuned_for || !string_equal(known->unit, "*"))
            continue;
        if (choices.of[KNOB_ALLOCATOR])
            choose_allocator(evidence, name, &choices);
        if (choices_is_empty(&choices))
            continue;
        choices_merge(&choices, &known->choices);
        *ARENA_PUSH(plan->entries, plan->count) = (struct decision){
            .scope = SCOPE_LINK, .unit = name, .tuned_for = "", .choices = choices};
        plan_sort(plan);
    }
}

void link_lines_name_libraries(struct plan *plan, const char *driver)
{
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        const struct allocator allocator = it->choices.of[KNOB_ALLOCATOR]
                                               ? find_allocator(driver, &it->choices)
                                               : (struct allocator){0};
        struct dynamic_interface library;
        if (allocator.path && allocator.is_shared && dynamic_read(allocator.path, &library) &&
            library.soname)
            strings_add(&plan->libraries, library.soname);
    }
    strings_sort_unique(&plan->libraries);
}

const char *link_lines_missing_allocator(const struct plan *plan, const struct consent *consent,
                                         const char *driver)
{
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (it->choices.of[KNOB_ALLOCATOR] && !find_allocator(driver, &it->choices).path)
            return string_format("the plan links %s with %s, but %s", it->unit,
                                 link_allocator_name(&it->choices),
                                 allocator_missing(link_allocator_name(&it->choices)));
    const struct choices preferred = {.of[KNOB_ALLOCATOR] = 1};
    return consent_has(consent, "allocator") && !find_allocator(driver, &preferred).path
               ? allocator_missing(link_allocator_name(&preferred))
               : NULL;
}

const char *link_advice(const struct programs_memory *programs, const struct consent *consent,
                        const char *how)
{
    /* A shorter run is mostly the start of a process. */
    const uint64_t least_cpu_us = 20000;
    for (const struct program_memory *it = programs->items; it < programs->items + programs->count;
         it++) {
        const struct choices choices = choices_for(it, clear_saving);
        struct strings words = {0};
        for (size_t knob = 0; knob < KNOB_COUNT; knob++)
            if (choices.of[knob] && !consent_has(consent, link_consent_word(knob)))
                strings_add(&words, link_consent_word(knob));
        if (words.count > 0 && it->use.cpu_us >= least_cpu_us)
            return string_format("%s made %ju allocations and %ju page faults in %.2f s, and would "
                                 "be faster with %s%s",
                                 path_base(it->path), (uintmax_t)it->use.allocations,
                                 (uintmax_t)it->use.page_faults, (double)it->use.cpu_us * 1e-6, how,
                                 strings_join(&words, ","));
    }
    return NULL;
}
