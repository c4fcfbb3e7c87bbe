#include "ccwrap/decide/inlining.h"

#include "ccwrap/decide/predict_function.h"
#include "ccwrap/verify/floating_point.h"
#include "predict/rules/speed.h"

/* A tuned line for all files may have nothing for this one, if none of its functions ran. */
static bool plan_decides_file(const struct unit_setup *setup, const struct unit_analysis *analysis)
{
    const struct decision *const line = plan_find_file(&analysis->plan, setup->name);
    if (line && line->tuned_for && string_equal(line->unit, "*"))
        return analysis->file.decision.origin == ORIGIN_PLAN;
    return line || plan_known_functions(&analysis->plan, setup->name);
}

bool inlining_is_left_to_model(const struct call *call, const struct unit_setup *setup,
                               const struct unit_analysis *analysis)
{
    for (size_t i = 0; i < call->command.options.count; i++)
        if (string_matches(call->command.options.items[i], "-f*inlin* *=*inlin* -f*ipa-*"))
            return false;
    /* With Clang, one setting would reach every source of the call. */
    return setup->model && call->toolchain.plugin &&
           (analysis->asks || setup->effort != EFFORT_QUICK) &&
           setup->objective != OBJECTIVE_COMPILE_TIME && !call->command.freestanding &&
           (call->unit_count == 1 || call->toolchain.family == FAMILY_GCC) &&
           !plan_decides_file(setup, analysis) && !plan_find(&analysis->plan, setup->name, "*");
}

/* Returns the hottest function that the file itself defines and that has a tuned override, or NULL.
 * The file takes the inlining settings from that tune. */
static const struct function_record *find_tuned(const struct unit_analysis *analysis)
{
    const struct function_record *hottest = NULL;
    for (size_t i = 0; i < analysis->code.count; i++) {
        const struct function_record *const function = &analysis->functions[i];
        if (function->learnt && !analysis->code.functions[i].in_header &&
            (!hottest || function->share > hottest->share))
            hottest = function;
    }
    return hottest;
}

void inlining_take_from_tune(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis)
{
    const struct function_record *const tuned = find_tuned(analysis);
    analysis->inlining = (struct function_record){.name = RECORD_WHOLE_FILE,
                                                  .origin = ORIGIN_MODEL,
                                                  .choices = tuned ? tuned->file_choices : NULL};
    if (analysis->inlining.choices)
        analysis->inlining.note = floating_point_file_hazard(call, setup, analysis, false);
    if (analysis->inlining.note)
        analysis->inlining.choices = NULL;
}

/* With GCC, the limits that count for a call are those of the function that makes it. Samples
 * go by the full names of C++ functions, which are not known before the compile. */
static void find_cold_callers(struct speed_context context, const struct unit_setup *setup,
                              struct unit_analysis *analysis)
{
    context.sampled &= !setup->cplusplus;
    for (const struct function_record *it = analysis->functions;
         it < analysis->functions + analysis->code.count; it++) {
        const struct speed_evidence evidence = speed_evidence_for(analysis, it);
        if (speed_keeps_inlining(&context, &evidence))
            plugin_job_cold(&analysis->cold_callers, it->name);
    }
}

void inlining_start_from_o3(const struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis)
{
    const struct speed_context context = speed_context_for(call, setup, analysis);
    if (!speed_raises_inlining(&context) || !inlining_is_left_to_model(call, setup, analysis))
        return;
    /* GCC's plugin leaves single functions out. With Clang, the level reaches them all. */
    if (call->toolchain.family == FAMILY_CLANG && analysis->code.ineligible)
        return;
    const struct choices choices = speed_inlining(call->toolchain.family);
    analysis->inlining.choices = choices_copy(&choices);
    analysis->inlining.origin = ORIGIN_RULE;
    if (call->toolchain.family == FAMILY_GCC)
        find_cold_callers(context, setup, analysis);
}

void inlining_withdraw(struct unit_analysis *analysis, const char *reason)
{
    file_decision_keep_link_choices(&analysis->file);
    analysis->note = string_format("the file keeps its inlining settings, because %s", reason);
}

void inlining_decide(const struct call *call, struct unit_analysis *analysis)
{
    if (analysis->inlining.note && !analysis->note)
        analysis->note = string_format("the file keeps its inlining settings, because %s",
                                       analysis->inlining.note);
    if (!analysis->inlining.choices)
        return;
    for (size_t i = 0; i < analysis->code.count; i++)
        if (analysis->functions[i].origin == ORIGIN_PLAN ||
            analysis->functions[i].origin == ORIGIN_USER)
            return;

    struct decision decision = {.scope = SCOPE_FILE,
                                .choices =
                                    choices_in_phase(analysis->inlining.choices, PHASE_INLINING),
                                .origin = analysis->inlining.origin};
    decision_restrict(&decision, call->toolchain.family, &call->reserved);
    if (choices_is_empty(&decision.choices))
        return;
    choices_merge(&decision.choices, &analysis->file.decision.choices);
    analysis->file.decision = decision;
}
