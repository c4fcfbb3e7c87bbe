#include "tune/stages/processor_stage.h"

#include "base/arena.h"
#include "predict/options/choices_text.h"
#include "predict/rules/cpu.h"
#include "tune/defaults.h"
#include "tune/stage_results.h"

#include <string.h>

/* A function with less of the samples than this is not worth bytes or a line in the plan. */
static const double least_share = 0.001;

struct candidate {
    const char *options;
    enum scope scope;
    bool likely; /* to gain, so that it may take more than the stage's share of the time */
};

struct candidates {
    struct candidate *items;
    size_t count;
};

static void add(struct candidates *list, enum scope scope, const char *options, bool likely)
{
    *ARENA_PUSH(list->items, list->count) = (struct candidate){options, scope, likely};
}

/* The most promising first. */
static struct candidates candidates_for(const struct stage_state *state)
{
    const struct tuner *const tuner = state->tuner;
    const struct program *const program = &tuner->engine->program;
    const struct variant *const best = &state->incumbent.best->variant;
    const char *const cpu = defaults_cpu(tuner);
    const bool gcc = program->family == FAMILY_GCC;
    const char *const padding = knobs[KNOB_BRANCH_PADDING].options[0];
    /* Clang's LTO would not see the option. */
    const bool pads =
        strstr(program->compiler, "-x86_64-") && (gcc || !variant_has(program, best, KNOB_LTO));
    struct candidates list = {0};
    if (tuner->request->instruction_set)
        add(&list, SCOPE_FILE, string_format("-march=%s", tuner->request->instruction_set), true);
    if (pads && cpu_needs_branch_padding(cpu))
        add(&list, SCOPE_FILE, padding, true);
    add(&list, SCOPE_FUNCTION,
        gcc ? "-falign-functions=64 -falign-loops=32" : "-falign-functions=64", false);
    /* A profile already keeps the hot functions together. */
    if (!variant_has(program, best, KNOB_PROFILE))
        add(&list, SCOPE_FUNCTION, "-fhot-section", false);
    if (pads && !cpu_needs_branch_padding(cpu))
        add(&list, SCOPE_FILE, padding, false);
    if (cpu_tune_choice(cpu))
        add(&list, SCOPE_FILE, knobs[KNOB_TUNE].options[cpu_tune_choice(cpu) - 1], false);
    return list;
}

/* Returns false if it applies to nothing, as when the user has set those options. */
static bool apply(const struct program *program, const struct build *best,
                  const struct candidate *candidate, struct variant *variant)
{
    struct choices wanted;
    bool any = false;
    choices_parse(candidate->scope, candidate->options, &wanted);
    for (size_t unit = 0; unit < program->unit_count; unit++) {
        const struct reserved_knobs reserved = knobs_reserved_by(&program->units[unit].options);
        struct choices choices = wanted;
        choices_drop_user_options(&choices, &reserved);
        if (!program->units[unit].live || choices_is_empty(&choices))
            continue;
        if (candidate->scope == SCOPE_FILE && !program->units[unit].pinned) {
            variant->files[unit] = choices_overlay(variant->files[unit], &choices);
            any = true;
        }
        for (size_t i = 0; candidate->scope == SCOPE_FUNCTION && i < program->function_count; i++) {
            const struct program_function *const function = &program->functions[i];
            if (function->places[0].unit == unit && !function->fixed &&
                best->samples[i] > least_share * best->sample_total) {
                variant->functions[i] = choices_overlay(variant->functions[i], &choices);
                any = true;
            }
        }
    }
    return any;
}

const char *processor_stage_skip_reason(const struct stage_state *state)
{
    return state->tuner->engine->for_size ? "it is for speed" : NULL;
}

void processor_stage_run(struct stage_state *state, struct stage_budget budget)
{
    struct tuner *const tuner = state->tuner;
    struct incumbent *const incumbent = &state->incumbent;
    const double until = tuner_time_spent(tuner) + budget.seconds;
    const struct candidates list = candidates_for(state);
    struct strings won = {0};
    size_t tried = 0;
    for (const struct candidate *it = list.items; it < list.items + list.count; it++) {
        const double cost = incumbent->whole_cost + challenge_cost(tuner);
        struct variant variant = variant_copy(&tuner->engine->program, &incumbent->best->variant);
        if (cost > (it->likely ? tuner_time_left(tuner) : until - tuner_time_spent(tuner)) ||
            !apply(&tuner->engine->program, incumbent->best, it, &variant))
            continue;
        tried++;
        if (incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, &(struct ab_test){0}))
            strings_add(&won, it->options);
    }
    if (won.count > 0)
        incumbent_keep_stage(tuner, incumbent, strings_join(&won, " "));
    else
        stage_note(tuner,
                   tried > 0 ? string_format("none of %zu was faster", tried) : STAGE_NO_TIME);
}
