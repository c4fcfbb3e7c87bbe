#include "tune/defaults.h"

#include "predict/rules/cpu.h"
#include "predict/rules/speed.h"

const char *defaults_cpu(const struct tuner *tuner)
{
    const struct program *const program = &tuner->engine->program;
    const struct cpu_context context = {program->compiler, &program->units[0].options, false};
    return cpu_choose(&tuner->request->measure.project->settings, &context).name;
}

static bool has_profile(const struct program *program, const struct variant *variant, size_t unit)
{
    return program->units[unit].profiled ||
           (variant->files[unit] && variant->files[unit]->of[KNOB_PROFILE]);
}

static struct choices without_user_options(struct choices choices, const struct program_unit *unit)
{
    const struct reserved_knobs reserved = knobs_reserved_by(&unit->options);
    choices_drop_user_options(&choices, &reserved);
    return choices;
}

struct choices defaults_for_function(const struct tuner *tuner, const struct variant *variant,
                                     size_t function, double share)
{
    const struct program *const program = &tuner->engine->program;
    const struct program_function *const own = &program->functions[function];
    const struct program_unit *const unit = &program->units[own->places[0].unit];
    const struct reserved_knobs raised =
        knobs_raised_by_level(program->family == FAMILY_GCC ? unit->level : "2");
    if (tuner->engine->for_size)
        return (struct choices){0};
    const struct speed_context context = {
        .model = tuner->model,
        .family = program->family,
        .level = unit->level,
        .raised = &raised,
        .cpu = defaults_cpu(tuner),
        .may_inline_stdio = consent_has(&tuner->request->consent, "inline-stdio")};
    const struct speed_evidence evidence = {own->features, share,
                                            has_profile(program, variant, own->places[0].unit)};
    return without_user_options(speed_decide(&context, &evidence).choices, unit);
}

struct choices defaults_for_unit(const struct tuner *tuner, const struct variant *variant,
                                 size_t unit)
{
    const struct program *const program = &tuner->engine->program;
    if (tuner->engine->for_size || has_profile(program, variant, unit) ||
        !string_equal(program->units[unit].level, "2"))
        return (struct choices){0};
    return without_user_options(speed_inlining(program->family), &program->units[unit]);
}

void defaults_add(const struct tuner *tuner, const struct build *sampled, struct variant *variant)
{
    const struct program *const program = &tuner->engine->program;
    for (size_t i = 0; i < program->function_count; i++) {
        /* With no samples at all, the model guesses what is hot. */
        if (program->functions[i].fixed || (sampled->sample_total > 0 && sampled->samples[i] == 0))
            continue;
        const struct choices choices = defaults_for_function(
            tuner, variant, i, sampled->samples[i] / (sampled->sample_total + 1));
        if (!choices_is_empty(&choices))
            variant->functions[i] = choices_overlay(variant->functions[i], &choices);
    }
    for (size_t i = 0; i < program->unit_count; i++) {
        const struct choices inlining = defaults_for_unit(tuner, variant, i);
        if (program->units[i].live && !program->units[i].pinned && !choices_is_empty(&inlining))
            variant->files[i] =
                choices_overlay(&inlining, variant->files[i] ? variant->files[i] : &inlining);
    }
}
