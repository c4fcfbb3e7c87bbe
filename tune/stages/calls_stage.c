#include "tune/stages/calls_stage.h"

#include "tune/defaults.h"

/* Returns how many functions it gave choices. */
static size_t add_inline_paths(const struct tuner *tuner, const struct build *best,
                               struct variant *variant)
{
    /* Such a function may spend far more time in the library than in itself. */
    const double least_share = 0.001;
    const struct program *const program = &tuner->engine->program;
    size_t count = 0;
    for (size_t i = 0; i < program->function_count; i++) {
        const double share = best->samples[i] / (best->sample_total + 1);
        if (program->functions[i].fixed || share < least_share)
            continue;
        const struct choices defaults = defaults_for_function(tuner, variant, i, share);
        const struct choices paths = choices_with_trait(&defaults, KNOB_NEEDS_GLIBC);
        if (choices_is_empty(&paths))
            continue;
        variant->functions[i] = choices_overlay(variant->functions[i], &paths);
        count++;
    }
    return count;
}

bool calls_stage_belongs(const struct stage_state *state)
{
    const struct build *const best = state->incumbent.best;
    struct variant variant = variant_copy(&state->tuner->engine->program, &best->variant);
    return add_inline_paths(state->tuner, best, &variant) > 0;
}

void calls_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct incumbent *const incumbent = &state->incumbent;
    if (!stage_can_afford(state->tuner, incumbent->whole_cost))
        return;
    struct variant variant =
        variant_copy(&state->tuner->engine->program, &incumbent->best->variant);
    add_inline_paths(state->tuner, incumbent->best, &variant);
    incumbent_challenge(state->tuner, incumbent, &variant, MUST_WIN, &(struct ab_test){0});
    state->without_pgo = *incumbent;
}
