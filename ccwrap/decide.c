#include "ccwrap/decide.h"

#include "ccwrap/exclusions.h"
#include "ccwrap/file_decision.h"
#include "ccwrap/function_table.h"
#include "ccwrap/inlining.h"
#include "ccwrap/job.h"
#include "ccwrap/predict_unit.h"
#include "ccwrap/probe.h"
#include "ccwrap/scratch_compile.h"
#include "ccwrap/verify_object.h"
#include "ccwrap/without_plugin.h"
#include "predict/decision/plugin_protocol.h"

static void set_aside(struct function_record *function, const char *origin, const char *note)
{
    function->origin = origin;
    function->note = note;
    function->gain = function->confidence = function->evolved = 0;
    function->attribution = function->neighbours = NULL;
}

/* Turns what the model or the cache said about a function into what will be asked for. */
static void settle(const struct call *call, const struct unit *unit, size_t index,
                   const struct plan *plan)
{
    const struct source_function *const source = &unit->code.functions[index];
    struct function_record *const function = &unit->record.functions[index];
    const struct decision *const pin =
        plan_find_function(plan, unit->name, function->name, source->shared, source->in_header);
    struct choices choices = {0};
    /* Clang's IR does not show which of a function's options came from an attribute. */
    if (call->toolchain.family == FAMILY_CLANG && source->own_options) {
        set_aside(function, ORIGIN_USER, PROTOCOL_USER_NOTE " its options with an attribute");
    } else if (function->ineligible &&
               !(pin && choices_is_empty(&pin->choices) && !decision_is_catch_all(pin))) {
        set_aside(function, function->origin, function->note);
    } else if (pin && decision_is_stale(pin, function->hash)) {
        set_aside(function, ORIGIN_NONE,
                  "its line in the plan is stale: it has changed since it was tuned");
        function->stale = 1;
    } else if (pin) {
        choices = pin->choices;
        function->tuned = pin->tuned_for != NULL;
        set_aside(function, ORIGIN_PLAN,
                  choices_is_empty(&choices) ? "the plan leaves it alone" : NULL);
    } else if (function->flags) {
        choices_parse(function->flags, &choices);
    }
    const bool asked = !choices_is_empty(&choices);
    choices_keep_for(&choices, call->toolchain.family);
    if (asked && choices_is_empty(&choices))
        set_aside(function, ORIGIN_NONE, "its line in the plan is for another compiler");
    if (choices_drop_user_options(&choices, &call->reserved) && choices_is_empty(&choices))
        set_aside(function, ORIGIN_USER, "the command line sets these options itself");
    function->flags = choices_is_empty(&choices) ? NULL : choices_to_string(&choices);
}

/* With no probe, the functions that come from system headers are not known by name. */
static const char *options_for_others(const struct call *call, const struct unit *unit,
                                      const struct plan *plan)
{
    const struct decision *const entry = plan_find_function(plan, unit->name, "*", true, true);
    if (!unit->cplusplus || unit->probed || !entry)
        return NULL;
    struct choices choices = entry->choices;
    choices_keep_for(&choices, call->toolchain.family);
    choices_drop_user_options(&choices, &call->reserved);
    return choices_is_empty(&choices) ? NULL : choices_to_string(&choices);
}

/* The user's own command will leave no object of this unit alone to look at. */
static void verify_in_scratch_compile(struct call *call, struct unit *unit)
{
    for (bool stands = false; !stands && unit->job.length > 0;) {
        struct object object;
        struct plugin_report report;
        const bool built = scratch_compile_job(call, unit, &unit->job, &object, &report);
        stands = verify_object(call, unit, built ? &object : NULL);
    }
}

enum reason unit_decide(struct call *call, struct unit *unit)
{
    struct plan plan;
    enum reason reason = unit_read_plan(call, unit, &plan);
    if (reason == REASON_NONE)
        reason = unit_read_source(call, unit);
    if (reason != REASON_NONE)
        return reason;
    call->reserved = knobs_reserved_by(&call->command.options);
    call->raised =
        knobs_raised_by_level(call->toolchain.family == FAMILY_GCC ? call->command.level : "2");
    /* A tuned plan that speaks for every function leaves nothing to predict. */
    const bool all_planned = unit->tuned && call->toolchain.plugin && !call->command.freestanding &&
                             plan_find(&plan, unit->name, "*");
    exclusions_find(call, unit, &plan);
    if (!exclusions_may_arrive_by_lto(call, unit, &plan))
        file_decision_from_plan(call, unit, &plan);
    unit->verified = !all_planned && !unit->profiled && !unit->lto &&
                     unit->objective != OBJECTIVE_SPEED && unit->effort != EFFORT_QUICK;
    if (all_planned)
        function_table_from_stems(unit, &plan);
    else if ((reason = predict_unit(call, unit, &plan)) != REASON_NONE)
        return reason;

    for (size_t i = 0; i < unit->record.count; i++)
        settle(call, unit, i, &plan);
    inlining_settle(call, unit);
    unit->others = options_for_others(call, unit, &plan);
    if (!call->toolchain.plugin)
        unit_decide_whole_file(call, unit);
    job_write(call, unit);
    unit->suppress_warnings =
        unit->verified && call->probe_wrote_outputs && !unit->probe_has_diagnostics;
    if (unit->verified && !call->probe_wrote_outputs)
        verify_in_scratch_compile(call, unit);
    return REASON_NONE;
}
