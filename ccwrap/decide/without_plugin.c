#include "ccwrap/decide/without_plugin.h"

#include "ccwrap/verify/floating_point.h"

static bool is_pinned(const struct function_record *function)
{
    return function->origin == ORIGIN_PLAN;
}

static bool outranks(const struct function_record *a, const struct function_record *b)
{
    if (is_pinned(a) != is_pinned(b))
        return is_pinned(a);
    return a->gain * a->share > b->gain * b->share;
}

static const char *ineligible_reason(struct call *call, const struct unit_setup *setup,
                                     struct unit_analysis *analysis)
{
    if (analysis->code.ineligible)
        return "the file has inline assembly or setjmp, or sets options in its source";
    for (size_t i = 0; i < analysis->code.count; i++)
        if (is_pinned(&analysis->functions[i]) && !analysis->functions[i].choices)
            return "the plan leaves a function of this file alone";
    if (analysis->exclusions.length > 0)
        return "the file may hold excluded code";
    if (analysis->probe.has_diagnostics && !call->probe_wrote_outputs)
        return "the compiler warns about this file";
    return floating_point_file_hazard(call, setup, analysis, false);
}

/* Returns the part of a decision that is safe on the command line. Only the plugin can see which
 * functions depend on dead code being removed, only it can keep selects free of branches, and only
 * it can run an order of passes or a network. */
static const struct choices *as_options(const struct unit_setup *setup,
                                        const struct choices *wanted)
{
    struct choices choices = *wanted;
    choices_keep_dce(&choices);
    if (setup->may_have_secrets)
        choices_keep_selects_alone(&choices);
    struct choices options = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        options.of[knob] = knob_has(knob, KNOB_PLUGIN_ONLY) ? 0 : choices.of[knob];
    return choices_copy(&options);
}

void unit_decide_whole_file(struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis)
{
    const struct function_record *best = NULL;
    for (size_t i = 0; i < analysis->code.count; i++) {
        const struct function_record *const function = &analysis->functions[i];
        if (function->choices && (!best || outranks(function, best)))
            best = function;
    }
    if (!best)
        return;
    const char *note = ineligible_reason(call, setup, analysis);
    const struct choices *const choices = note ? NULL : as_options(setup, best->choices);
    const enum origin origin = choices ? best->origin : ORIGIN_NONE;
    if (choices) {
        note =
            string_format("without the plugin, the whole file gets the decision of %s", best->name);
    } else if (!note) {
        note = "these options are only safe with the plugin";
    }
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct function_record *const function = &analysis->functions[i];
        function->choices = choices;
        function->origin = origin;
        function->note = note;
        function->gain = choices && function == best ? function->gain : 0;
    }
}
