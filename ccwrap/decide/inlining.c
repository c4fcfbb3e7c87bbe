#include "ccwrap/decide/inlining.h"

#include "ccwrap/decide/model_input.h"
#include "ccwrap/verify/floating_point.h"
#include "predict/rules/speed.h"

/* A tuned line for all files may have nothing for this one, if none of its functions ran. */
static bool plan_decides_file(const struct unit_setup *setup, const struct unit_analysis *analysis)
{
    const struct decision *const line = plan_find_file(&analysis->plan, setup->name);
    if (line && line->tuned_for && string_equal(line->unit, "*"))
        return !choices_is_empty(&analysis->file.decision.choices);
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

static void predict(const struct call *call, const struct model *model,
                    const struct unit_setup *setup, struct unit_analysis *analysis)
{
    const struct speed_model *const speed = &model->speeds[BASE_O2][call->toolchain.family];
    if (!speed->compiler || !objective_is_run_time(setup->objective) ||
        !string_equal(call->command.level, "2"))
        return;
    struct candidate_scores file = {0};
    for (const struct function_record *it = analysis->functions;
         it < analysis->functions + analysis->code.count; it++) {
        if (it->features.known[GROUP_SOURCE] && it->features.known[GROUP_ELF] &&
            it->features.known[GROUP_IR]) {
            /* The decision for a function that several files share must not depend on one file's
             * copy. A file's inlining may, so the function counts as unshared. */
            struct function_record copy = *it;
            copy.shared = 0;
            const struct model_input function = model_input_for(call, model, BASE_O2, &copy);
            scores_add_to_file(&function, &file);
        }
    }
    const size_t best = scores_best(&file, speed->predictors[FEATURE_SET_ALL].size_penalty);
    if (best < file.count)
        analysis->inlining.choices = choices_copy(&file.decisions[best]);
}

void inlining_predict(struct call *call, const struct unit_setup *setup,
                      struct unit_analysis *analysis, const struct model *model)
{
    analysis->inlining = (struct function_record){.name = RECORD_WHOLE_FILE};
    const struct function_record *const tuned = find_tuned(analysis);
    bool ineligible = analysis->code.ineligible;
    for (size_t i = 0; i < analysis->code.count; i++)
        ineligible |= analysis->functions[i].ineligible;
    if (tuned)
        analysis->inlining.choices = tuned->file_choices;
    else if (!ineligible)
        predict(call, model, setup, analysis);
    if (analysis->inlining.choices)
        analysis->inlining.note = floating_point_file_hazard(call, setup, analysis, false);
    if (analysis->inlining.note)
        analysis->inlining.choices = NULL;
}

/* With GCC, the limits that count for a call are those of the function that makes it. Samples
 * go by the full names of C++ functions, which are not known before the compile. */
static void find_cold_callers(const struct call *call, const struct unit_setup *setup,
                              struct unit_analysis *analysis)
{
    for (const struct function_record *it = analysis->functions;
         it < analysis->functions + analysis->code.count; it++) {
        if (!it->features.known[GROUP_SOURCE])
            continue;
        const struct model_input function = model_input_for(call, &analysis->model, BASE_O3, it);
        if (speed_keeps_inlining(&function, analysis->sampled && !setup->cplusplus))
            plugin_job_cold(&analysis->cold_callers, it->name);
    }
}

void inlining_start_from_o3(const struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis)
{
    if (!string_equal(call->command.level, "2") ||
        !inlining_is_left_to_model(call, setup, analysis))
        return;
    /* GCC's plugin leaves single functions out. With Clang, the level reaches them all. */
    if (call->toolchain.family == FAMILY_CLANG && analysis->code.ineligible)
        return;
    const struct choices choices = speed_inlining(call->toolchain.family);
    analysis->inlining.choices = choices_copy(&choices);
    if (call->toolchain.family == FAMILY_GCC &&
        analysis->model.speeds[BASE_O3][FAMILY_GCC].compiler)
        find_cold_callers(call, setup, analysis);
}

void inlining_withdraw(struct unit_analysis *analysis, const char *reason)
{
    analysis->file.decision = (struct decision){0};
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
                                .origin = ORIGIN_MODEL};
    decision_restrict(&decision, call->toolchain.family, &call->reserved);
    if (!choices_is_empty(&decision.choices))
        analysis->file.decision = decision;
}
