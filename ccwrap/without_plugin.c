#include "ccwrap/without_plugin.h"

#include "ccwrap/floating_point.h"

static bool is_pinned(const struct function_record *function)
{
    return string_equal(function->origin, ORIGIN_PLAN);
}

static bool outranks(const struct function_record *a, const struct function_record *b)
{
    if (is_pinned(a) != is_pinned(b))
        return is_pinned(a);
    return a->gain * a->share > b->gain * b->share;
}

static const char *ineligible_reason(struct call *call, struct unit *unit)
{
    if (unit->code.ineligible)
        return "the file has assembly, setjmp or options of its own";
    for (size_t i = 0; i < unit->record.count; i++)
        if (is_pinned(&unit->record.functions[i]) && !unit->record.functions[i].flags)
            return "the plan leaves a function of this file alone";
    if (unit->exclusions.length > 0)
        return "the file may hold excluded code";
    if (unit->probe_has_diagnostics && !call->probe_wrote_outputs)
        return "the compiler warns about this file";
    return floating_point_file_hazard(call, unit, false);
}

/* Only the plugin can see which functions count on dead code being removed, or run an order or
 * a network. */
static const char *as_options(const char *flags)
{
    struct choices choices;
    choices_parse(flags, &choices);
    choices_keep_dce(&choices);
    struct choices options = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        options.of[knob] = knob_has_option(knob) ? choices.of[knob] : 0;
    return choices_is_empty(&options) ? NULL : choices_to_string(&options);
}

void unit_decide_whole_file(struct call *call, struct unit *unit)
{
    const struct function_record *leader = NULL;
    for (size_t i = 0; i < unit->record.count; i++) {
        const struct function_record *const function = &unit->record.functions[i];
        if (function->flags && (!leader || outranks(function, leader)))
            leader = function;
    }
    if (!leader)
        return;
    const char *note = ineligible_reason(call, unit);
    const char *const flags = note ? NULL : as_options(leader->flags);
    const char *const origin = flags ? leader->origin : ORIGIN_NONE;
    if (flags) {
        note = string_format("the whole file follows %s", leader->name);
    } else if (!note) {
        note = "these options are only safe with the plugin";
    }
    for (size_t i = 0; i < unit->record.count; i++) {
        struct function_record *const function = &unit->record.functions[i];
        function->flags = flags;
        function->origin = origin;
        function->note = note;
        function->gain = flags && function == leader ? function->gain : 0;
    }
}
