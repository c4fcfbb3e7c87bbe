#include "ccwrap/decide/predict_function.h"

#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/learnt.h"
#include "ccwrap/decide/libc.h"
#include "ccwrap/decide/networks.h"
#include "ccwrap/unit_cache.h"
#include "predict/model/size.h"

struct speed_context speed_context_for(const struct call *call, const struct unit_setup *setup,
                                       const struct unit_analysis *analysis)
{
    return (struct speed_context){.model = &analysis->model,
                                  .objective = setup->objective,
                                  .family = call->toolchain.family,
                                  .level = call->command.level,
                                  .raised = &call->raised,
                                  .cpu = analysis->cpu.name,
                                  .may_inline_stdio = libc_may_inline_stdio(setup, analysis),
                                  .sampled = analysis->sampled};
}

struct speed_evidence speed_evidence_for(const struct unit_analysis *analysis,
                                         const struct function_record *function)
{
    return (struct speed_evidence){.features = function_record_portable_features(function),
                                   .seen_share = learnt_share(analysis, function)};
}

void size_defaults_add(const struct call *call, struct choices *choices)
{
    if (call->toolchain.plugin)
        size_target_add_own_passes(size_target_of(call->toolchain.name), choices);
}

const char *predict_missing_model(const struct call *call, const struct unit_setup *setup,
                                  const struct unit_analysis *analysis)
{
    const struct speed_context context = speed_context_for(call, setup, analysis);
    const bool known = setup->objective == OBJECTIVE_SIZE
                           ? model_for_size(&analysis->model, call->toolchain.name)->count > 0
                           : speed_has_model(&context);
    return known ? NULL : "the model has no measurements for this compiler and objective";
}

static struct prediction predict(const struct call *call, const struct unit_setup *setup,
                                 const struct unit_analysis *analysis,
                                 const struct speed_evidence *evidence)
{
    if (setup->objective != OBJECTIVE_SIZE) {
        const struct speed_context context = speed_context_for(call, setup, analysis);
        struct prediction prediction = speed_decide(&context, evidence);
        networks_add_for_nests(&analysis->model, context.family, &prediction.choices);
        return prediction;
    }
    struct prediction prediction =
        size_predict(model_for_size(&analysis->model, call->toolchain.name), &evidence->features);
    prediction.learnt = !choices_is_empty(&prediction.choices);
    size_defaults_add(call, &prediction.choices);
    return prediction;
}

void predict_function(const struct call *call, const struct unit_setup *setup,
                      const struct unit_analysis *analysis, struct function_record *function)
{
    const struct speed_evidence evidence = speed_evidence_for(analysis, function);
    const struct prediction prediction = predict(call, setup, analysis, &evidence);
    function_take_prediction(function, &prediction);
}

void predict_asked_function(struct call *call, const struct unit_setup *setup,
                            const struct unit_analysis *analysis, bool has_counts,
                            struct function_record *function)
{
    if (!has_counts && (learnt_take_decision(call, setup, analysis, function) ||
                        function_cache_lookup(call, setup, analysis, function)))
        return;
    /* Even if other files define the function too, what counts is the copy that this one makes. */
    const struct speed_evidence evidence = {function->features, learnt_share(analysis, function),
                                            has_counts};
    const struct prediction prediction = predict(call, setup, analysis, &evidence);
    function_take_prediction(function, &prediction);
    if (has_counts)
        return;
    networks_add(call, setup, &analysis->model, function);
    function_cache_store(call, setup, analysis, function);
}
