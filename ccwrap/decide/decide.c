#include "ccwrap/decide/decide.h"

#include "base/arena.h"
#include "ccwrap/decide/branch_padding.h"
#include "ccwrap/decide/exclusions.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/decide/libc.h"
#include "ccwrap/decide/planned_functions.h"
#include "ccwrap/decide/predict_function.h"
#include "ccwrap/decide/predict_unit.h"
#include "ccwrap/decide/without_plugin.h"
#include "ccwrap/job.h"
#include "ccwrap/probe.h"
#include "ccwrap/scratch_compile.h"
#include "ccwrap/unit_setup.h"
#include "ccwrap/verify/verify_object.h"
#include "predict/protocol/plugin_protocol.h"

/* Drops what the model predicted for a function, because someone else decides about it. */
static void overrule_model(struct function_record *function, enum origin origin, const char *note)
{
    function->origin = origin;
    function->note = note;
    function->gain = function->confidence = function->evolved = 0;
    function->attribution = function->neighbours = NULL;
}

/* Sets a function's final decision, from the source's attributes, the plan and the model's
 * prediction, in that order of precedence. */
static void decide_function(const struct call *call, const struct unit_setup *setup,
                            const struct unit_analysis *analysis,
                            const struct source_function *source, struct function_record *function)
{
    const struct plan *const plan = &analysis->plan;
    const struct decision *const pin = planned_functions_find(setup, plan, source);
    const bool was_measured = plan_known_functions(plan, setup->name) && !source->is_new;
    struct decision decision = {.scope = SCOPE_FUNCTION};
    /* Clang's IR does not show which of a function's options came from an attribute, and GCC's does
     * not tell an attribute from a pragma. */
    if (source->own_options) {
        overrule_model(function, ORIGIN_USER, PROTOCOL_USER_NOTE " its options with an attribute");
    } else if (source->secret_sign && setup->may_have_secrets) {
        overrule_model(function, ORIGIN_NONE,
                       string_format(PROTOCOL_SECRET_NOTE ": %s", source->secret_sign));
    } else if (function->ineligible &&
               !(pin && choices_is_empty(&pin->choices) && !decision_is_catch_all(pin))) {
        overrule_model(function, function->origin, function->note);
    } else if (pin && !decision_holds(pin, function->hash, source->sketch)) {
        static const char stale[] =
            "its line in the plan is stale: it has changed since it was tuned";
        function->stale = 1;
        function->note = stale;
        if (function->choices && !plan_find(plan, setup->name, "*"))
            decision.choices = *function->choices;
        else
            overrule_model(function, ORIGIN_NONE, stale);
    } else if (pin) {
        decision = *pin;
        function->tuned = pin->tuned_for != NULL;
        function->edited =
            function->tuned && (decision_is_stale(pin, function->hash) ||
                                analysis->fit != FIT_EXACT || (source->is_new && pin->sketch));
        overrule_model(function, ORIGIN_PLAN,
                       choices_is_empty(&pin->choices) ? "the plan leaves it alone" : NULL);
    } else if (was_measured) {
        overrule_model(function, ORIGIN_PLAN, "the plan leaves it alone");
    } else if (function->choices) {
        decision.choices = *function->choices;
    }

    const char *const emptied =
        decision_restrict(&decision, call->toolchain.family, &call->reserved);
    if (emptied)
        overrule_model(function, decision.origin, emptied);
    function->choices = choices_copy(&decision.choices);
}

/* Returns the choices of the plan's line for all functions, or NULL. Without a probe, the C++
 * functions that come from system headers are not known by name, and can only get these. */
static const struct choices *choices_for_unnamed_functions(const struct call *call,
                                                           const struct unit_setup *setup,
                                                           const struct unit_analysis *analysis,
                                                           const struct plan *plan)
{
    const struct decision *const entry = plan_find_function(plan, setup->name, "*", true, true);
    if (!setup->cplusplus || analysis->probe.ran || !entry)
        return NULL;
    struct decision decision = *entry;
    decision_restrict(&decision, call->toolchain.family, &call->reserved);
    return choices_copy(&decision.choices);
}

/* For a call that will leave no object of this unit alone to verify, as when it also links. */
static void verify_in_scratch_compile(struct call *call, const struct unit_setup *setup,
                                      struct unit_analysis *analysis)
{
    for (;;) {
        const struct unit_job job = job_make(call, setup, analysis);
        if (job_is_empty(&job))
            return;
        struct object object;
        const bool built = scratch_compile_job(call, setup, &job, &object);
        if (verify_object(call, setup, analysis, built ? &object : NULL))
            return;
    }
}

enum reason unit_decide(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis)
{
    const struct plan *const plan = &analysis->plan;
    analysis->has_sketches = call->mode.private_folder != NULL;
    enum reason reason = unit_read_plan(call, setup, analysis, &analysis->plan);
    if (reason == REASON_NONE)
        reason = unit_read_source(call, setup, analysis);
    if (reason != REASON_NONE)
        return reason;
    struct strings user_options = {0};
    strings_extend(&user_options, &call->command.options);
    if (call->toolchain.family == FAMILY_GCC)
        strings_extend(&user_options, &analysis->code.pragma_options);
    call->reserved = knobs_reserved_by(&user_options);
    /* Code without the system's headers may run where cpuid traps, as in an SGX enclave. */
    call->reserved.of[KNOB_DISPATCH] |=
        settings_is(&setup->project.settings, SETTING_DISPATCH, "false") ||
        strings_contain(&user_options, "-nostdinc");
    call->reserved.of[KNOB_LEVEL] |=
        !string_equal(call->command.level, "2") || call->unit_count > 1;
    libc_reserve_knobs(call, analysis);
    analysis->cpu = unit_choose_cpu(call, setup, analysis->file.tuned);
    call->raised =
        knobs_raised_by_level(call->toolchain.family == FAMILY_GCC ? call->command.level : "2");
    const bool nothing_new = planned_functions_mark_new(setup, analysis);
    const bool all_planned = ((analysis->file.tuned && nothing_new) || call->mode.counts_folder) &&
                             call->toolchain.plugin && !call->command.freestanding;
    exclusions_find(call, setup, analysis, plan);
    if (!exclusions_may_arrive_by_lto(call, setup, analysis, plan))
        file_decision_make(call, setup, analysis, plan);
    analysis->file.verified =
        !all_planned && !file_decision_prevents_verification(&analysis->file) &&
        !objective_is_run_time(setup->objective) && setup->effort != EFFORT_QUICK;
    if (all_planned)
        function_table_from_stems(setup, analysis, plan);
    else if ((reason = predict_unit(call, setup, analysis)) != REASON_NONE)
        return reason;

    for (size_t i = 0; i < analysis->code.count; i++)
        decide_function(call, setup, analysis, &analysis->code.functions[i],
                        &analysis->functions[i]);
    inlining_decide(call, analysis);
    branch_padding_decide(call, setup, analysis);
    analysis->default_choices = choices_for_unnamed_functions(call, setup, analysis, plan);
    if (!call->toolchain.plugin)
        unit_decide_whole_file(call, setup, analysis);

    if (call->rounding_check_failed)
        return REASON_ANALYSIS_FAILED;
    if (analysis->file.verified && !call->probe_wrote_outputs)
        verify_in_scratch_compile(call, setup, analysis);
    return REASON_NONE;
}

const struct function_record *unit_decide_function(struct call *call,
                                                   const struct unit_setup *setup,
                                                   struct unit_analysis *analysis, const char *name,
                                                   const char *ir_features, bool has_counts)
{
    struct source_function source;
    struct function_record *const function = ARENA_PUSH(analysis->asked, analysis->asked_count);
    *function = function_table_describe(setup, analysis, name, &source);
    if (!features_parse(ir_features, GROUP_IR, &function->features))
        return NULL;
    predict_asked_function(call, setup, analysis, has_counts, function);
    decide_function(call, setup, analysis, &source, function);
    return function;
}
