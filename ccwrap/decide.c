#include "ccwrap/decide.h"

#include "base/error.h"
#include "ccwrap/analyse.h"
#include "ccwrap/memory.h"
#include "ccwrap/planned.h"
#include "ccwrap/whole_file.h"
#include "predict/neighbours.h"
#include "predict/plugin.h"

static uint64_t millionths(double fraction)
{
    return fraction > 0 ? (uint64_t)(fraction * 1e6) : 0;
}

/* Returns how many functions the cache does not know. */
static size_t recall_functions(struct call *call, struct unit *unit)
{
    size_t missing = 0;
    for (size_t i = 0; i < unit->code.count; i++)
        missing += !function_recall(call, unit, i);
    call->counts.of[COUNTER_FUNCTION_HITS] += unit->code.count - missing;
    call->counts.of[COUNTER_FUNCTION_MISSES] += missing;
    return missing;
}

static void predict(const struct unit *unit, size_t index, const struct model *model,
                    const struct reserved_knobs *settled)
{
    struct function_record *const function = &unit->record.functions[index];
    if (!unit->code.functions[index].parsed) {
        function->note = "its source could not be parsed";
    } else if (unit->probed && function->size == 0) {
        function->note = NOTE_NO_CODE;
    } else if (!unit->model) {
        function->note = "no model is in use for this objective";
    } else {
        const struct prediction prediction = model_predict(model, &function->features, settled);
        function->note = prediction.note;
        function->share = millionths(prediction.share);
        if (!decision_is_empty(&prediction.decision)) {
            function->origin = ORIGIN_MODEL;
            function->flags = decision_to_string(&prediction.decision);
            function->gain = millionths(prediction.gain);
        }
    }
}

static enum reason predict_missing(struct call *call, struct unit *unit)
{
    struct model model = {0};
    struct hash id;
    if (unit->model && !model_load(unit->model, &model, &id))
        return call_explain(call, REASON_BAD_MODEL);
    if (unit->model && !hash_equal(id, unit->model_id)) {
        error_set("the model '%s' was replaced during the compile", unit->model);
        return call_explain(call, REASON_BAD_MODEL);
    }
    const struct reserved_knobs settled = knobs_raised_by_level(call->command.level);
    for (size_t i = 0; i < unit->code.count; i++) {
        const struct function_record *const function = &unit->record.functions[i];
        if (function->cached)
            continue;
        if (!function->held)
            predict(unit, i, &model, &settled);
        function_remember(call, unit, i);
    }
    return REASON_NONE;
}

/* Turns what the model or the cache said about a function into what will be asked for. */
static void settle(const struct unit *unit, size_t index, const struct plan *plan,
                   const struct reserved_knobs *reserved)
{
    struct function_record *const function = &unit->record.functions[index];
    const struct plan_entry *const pin = plan_find(plan, unit->name, function->name);
    struct decision decision = {0};
    if (function->held) {
        function->gain = 0;
    } else if (pin && plan_entry_is_stale(pin, function->hash)) {
        function->origin = ORIGIN_NONE;
        function->note = "its line in the plan is stale: it has changed since it was tuned";
        function->stale = 1;
        function->gain = 0;
    } else if (pin) {
        decision = pin->decision;
        function->origin = ORIGIN_PLAN;
        function->note = decision_is_empty(&decision) ? "the plan leaves it alone" : NULL;
        function->gain = 0;
    } else if (function->flags) {
        decision_parse(function->flags, &decision);
    }
    if (decision_yield(&decision, reserved) && decision_is_empty(&decision)) {
        function->origin = ORIGIN_USER;
        function->note = "the command line sets these options itself";
        function->gain = 0;
    }
    function->flags = decision_is_empty(&decision) ? NULL : decision_to_string(&decision);
}

static enum reason consult_model(struct call *call, struct unit *unit)
{
    const size_t missing = recall_functions(call, unit);
    enum reason reason = REASON_NONE;
    /* Without the plugin, only a probe can tell which diagnostics are the plain compiler's. */
    if (!call->toolchain.plugin || (missing > 0 && !unit->quick))
        reason = unit_probe(call, unit);
    return reason == REASON_NONE && missing > 0 ? predict_missing(call, unit) : reason;
}

enum reason unit_decide(struct call *call, struct unit *unit)
{
    struct plan plan;
    enum reason reason = planned_read(call, unit, &plan);
    if (reason == REASON_NONE)
        reason = unit_read_source(call, unit);
    /* A tuned plan that speaks for every function leaves nothing to predict. */
    if (reason == REASON_NONE &&
        !(unit->tuned && call->toolchain.plugin && plan_find(&plan, unit->name, "*")))
        reason = consult_model(call, unit);
    if (reason != REASON_NONE)
        return reason;

    planned_decide_file(call, unit, &plan);
    const struct reserved_knobs reserved = knobs_reserved_by(&call->command.options);
    for (size_t i = 0; i < unit->record.count; i++)
        settle(unit, i, &plan, &reserved);
    if (!call->toolchain.plugin)
        unit_decide_whole_file(call, unit);
    for (size_t i = 0; i < unit->record.count; i++) {
        const struct function_record *const function = &unit->record.functions[i];
        if (!function->flags || !call->toolchain.plugin)
            continue;
        const struct plan_entry *const entry = plan_find(&plan, unit->name, function->name);
        plugin_job_line(&unit->job, function->name, function->flags, entry && entry->tuned_for);
    }
    return REASON_NONE;
}
