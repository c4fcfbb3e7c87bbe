#include "ccwrap/consult.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/tuning.h"
#include "ccwrap/analyse.h"
#include "ccwrap/audition.h"
#include "ccwrap/memory.h"
#include "ccwrap/roster.h"
#include "predict/neighbours.h"
#include "predict/smallest.h"
#include "predict/thrift.h"

#include <stdlib.h>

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

/* Why the model is not asked about a function, or NULL. */
static const char *obstacle(const struct call *call, const struct unit *unit, size_t index,
                            const struct model *model)
{
    const struct source_function *const source = &unit->code.functions[index];
    const enum family family = call->toolchain.family;
    if (unit->probed && unit->record.functions[index].size == 0)
        return NOTE_NO_CODE;
    /* Bytes are checked in the object, so the source need not be understood. */
    if (!(unit->objective == OBJECTIVE_SIZE && unit->probed) && !source->parsed)
        return source->features.known[GROUP_SOURCE] ? "its source could not be parsed"
                                                    : "it is not defined in the project's source";
    if (!unit->model)
        return "no model is in use";
    if (unit->objective == OBJECTIVE_SIZE
            ? model->sizes[family].count == 0
            : unit->objective == OBJECTIVE_SPEED && family != FAMILY_GCC)
        return "the model has no measurements for this compiler and objective";
    return NULL;
}

/* `on_trial` says whether the decision stands only if a trial compile shows that it is cheap. */
static struct prediction predict(const struct call *call, const struct unit *unit,
                                 const struct model *model, const struct function_record *function,
                                 bool *on_trial)
{
    *on_trial = false;
    const struct features features = function_record_portable_features(function);
    const enum family family = call->toolchain.family;
    if (unit->objective == OBJECTIVE_SIZE)
        return size_predict(&model->sizes[family], &features);
    if (unit->objective == OBJECTIVE_COMPILE_TIME)
        return thrift_predict(model, family, &features);
    const struct reserved_knobs settled = knobs_raised_by_level(call->command.level);
    const struct prediction prediction = model_predict(model, &features, &settled);
    /* A shared function's copies may differ, and their treatment must not. */
    *on_trial = unit->effort == EFFORT_THOROUGH && !function->shared &&
                decision_is_empty(&prediction.decision);
    return *on_trial ? model_predict_at_any_price(model, &features, &settled) : prediction;
}

static void take_prediction(const struct prediction *prediction, struct function_record *function)
{
    function->note = prediction->note;
    function->share = millionths(prediction->share);
    if (!decision_is_empty(&prediction->decision)) {
        function->origin = ORIGIN_MODEL;
        function->flags = decision_to_string(&prediction->decision);
        function->gain = millionths(prediction->gain);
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
    const bool thorough = unit->effort == EFFORT_THOROUGH;
    const bool by_bytes = thorough && unit->objective == OBJECTIVE_SIZE;
    bool *const open = arena_alloc(unit->code.count, sizeof *open);
    for (size_t i = 0; i < unit->code.count; i++) {
        struct function_record *const function = &unit->record.functions[i];
        if (function->cached || function->held)
            continue;
        function->note = obstacle(call, unit, i, &model);
        open[i] = !function->note;
        if (open[i] && !by_bytes) {
            const struct prediction prediction = predict(call, unit, &model, function, &open[i]);
            take_prediction(&prediction, function);
        }
    }
    if (by_bytes)
        audition_for_size(call, unit, &model, open);
    else if (thorough && unit->objective == OBJECTIVE_SPEED)
        audition_for_speed(call, unit, &model, open);
    for (size_t i = 0; i < unit->code.count; i++)
        if (!unit->record.functions[i].cached)
            function_remember(call, unit, i);
    return REASON_NONE;
}

enum reason consult_model(struct call *call, struct unit *unit, const struct plan *plan)
{
    /* Without the plugin, only a probe can tell which diagnostics are the plain compiler's. */
    const bool may_probe = unit->effort != EFFORT_QUICK || !call->toolchain.plugin;
    const bool named_by_probe = unit->cplusplus && may_probe;
    if (!named_by_probe)
        roster_guess(unit, plan);
    size_t missing = named_by_probe ? 1 : recall_functions(call, unit);
    if (may_probe && (missing > 0 || unit->vetted || !call->toolchain.plugin)) {
        struct plugin_report report;
        const enum reason reason = unit_probe(call, unit, &report);
        if (reason != REASON_NONE)
            return reason;
        if (named_by_probe)
            missing = recall_functions(call, unit);
        unit_take_probe(unit, &report);
    }
    const char *const sweep = getenv(TUNING_SWEEP_VARIABLE);
    if (sweep && unit->probed && call->toolchain.plugin && !audition_sweep(call, unit, sweep))
        return call_explain(call, REASON_ANALYSIS_FAILED);
    return missing > 0 ? predict_missing(call, unit) : REASON_NONE;
}
