#include "ccwrap/decide/learnt.h"

#include "ccwrap/decide/function_table.h"

static bool find_tuned_override(const struct call *call, const struct unit_setup *setup,
                                const struct model *model, const struct function_record *function,
                                struct tuned_override *found)
{
    const uint64_t key = tuned_override_key_for(
        tuned_override_key(function->name, function->hash), call->toolchain.name,
        objective_names[objective_is_run_time(setup->objective) ? OBJECTIVE_SPEED
                                                                : setup->objective],
        call->command.level);
    return call->toolchain.plugin && tuned_overrides_find(&model->tuned_overrides, key, found);
}

bool learnt_take_decision(const struct call *call, const struct unit_setup *setup,
                          const struct unit_analysis *analysis, struct function_record *function)
{
    struct tuned_override tuned_override;
    struct prediction prediction = {.learnt = true, .confidence = 1};
    if (!find_tuned_override(call, setup, &analysis->model, function, &tuned_override))
        return false;
    if (tuned_override.choices)
        prediction.choices = *tuned_override.choices;
    prediction.share = tuned_override.share;
    prediction.note = tuned_override.note;
    function_take_prediction(function, &prediction);
    function->file_choices = tuned_override.file_choices;
    function->learnt = 1;
    return true;
}

static bool model_knows(const struct unit_analysis *analysis, const char *name, const char *hash)
{
    return tuned_overrides_find(&analysis->model.tuned_overrides, tuned_override_key(name, hash),
                                &(struct tuned_override){0});
}

/* A model may name only the tune's functions, and not their files. */
bool learnt_has_tune(const struct call *call, const struct unit_setup *setup,
                     const struct unit_analysis *analysis)
{
    bool any = model_knows(analysis, setup->name, OVERRIDE_TUNED_FILE);
    for (size_t i = 0; !any && i < analysis->code.count; i++)
        any = find_tuned_override(call, setup, &analysis->model, &analysis->functions[i],
                                  &(struct tuned_override){0});
    return any;
}

/* The names of C++ functions are not known before the compile, so any of them may have been. */
bool learnt_has_sampled_function(const struct unit_setup *setup,
                                 const struct unit_analysis *analysis)
{
    bool any = setup->cplusplus;
    for (size_t i = 0; !any && i < analysis->code.count; i++)
        any = model_knows(analysis, analysis->functions[i].name, analysis->functions[i].hash);
    return any;
}

bool learnt_has_run(const struct unit_setup *setup, const struct unit_analysis *analysis)
{
    return model_knows(analysis, setup->name, hash_to_string(setup->source_hash));
}

double learnt_share(const struct unit_analysis *analysis, const struct function_record *function)
{
    struct tuned_override seen = {0};
    tuned_overrides_find(&analysis->model.tuned_overrides,
                         tuned_override_key(function->name, function->hash), &seen);
    return seen.share;
}
