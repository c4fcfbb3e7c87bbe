#include "tune/stages/refresh_stage.h"

#include "base/error.h"
#include "tune/pgo_run.h"
#include "tune/refresh.h"

/* The profile is taken with the plan's inlining settings, which change the flow graphs that it
 * counts. */
static const char *renew_profile(struct tuner *tuner, struct variant *variant)
{
    const struct program *const program = &tuner->engine->program;
    if (tuner->request->pgo && variant_has(program, variant, KNOB_PROFILE))
        return pgo_run(tuner, variant);
    for (size_t i = 0; i < program->unit_count; i++)
        if (variant->files[i])
            variant->files[i] = choices_with(choices_with(variant->files[i], KNOB_PROFILE, 0),
                                             KNOB_PARTIAL_TRAINING, 0);
    return NULL;
}

void refresh_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct tuner *const tuner = state->tuner;
    struct variant variant;
    const char *const failure = refresh_read_plan(&tuner->engine->program, &variant)
                                    ? renew_profile(tuner, &variant)
                                    : string_copy(error_last());
    if (failure) {
        error_set("%s", failure);
        engine_stop(tuner->engine);
        return;
    }
    incumbent_challenge(tuner, &state->incumbent, &variant, MUST_NOT_LOSE, &(struct ab_test){0});
    pgo_keep_branches(tuner);
}
