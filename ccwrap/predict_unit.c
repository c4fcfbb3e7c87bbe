#include "ccwrap/predict_unit.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/trial_protocol.h"
#include "ccwrap/function_table.h"
#include "ccwrap/inlining.h"
#include "ccwrap/model_input.h"
#include "ccwrap/networks.h"
#include "ccwrap/probe.h"
#include "ccwrap/trial_compile.h"
#include "ccwrap/unit_cache.h"
#include "predict/model/compile_time.h"
#include "predict/model/size.h"

#include <stdlib.h>

/* Returns how many functions the cache does not know. */
static size_t lookup_functions(struct call *call, struct unit *unit)
{
    size_t missing = 0;
    for (size_t i = 0; i < unit->code.count; i++)
        missing += !function_cache_lookup(call, unit, i);
    call->counts.of[COUNTER_FUNCTION_HITS] += unit->code.count - missing;
    call->counts.of[COUNTER_FUNCTION_MISSES] += missing;
    return missing;
}

/* Why the model is not asked about a function, or NULL. */
static const char *skip_reason(const struct unit *unit, size_t index)
{
    const struct source_function *const source = &unit->code.functions[index];
    if (unit->probed && unit->record.functions[index].size == 0)
        return NOTE_NO_CODE;
    /* Bytes are checked in the object, so the source need not be understood. */
    if (!(unit->objective == OBJECTIVE_SIZE && unit->probed) && !source->parsed)
        return source->features.known[GROUP_SOURCE] ? "its source could not be parsed"
                                                    : "it is not defined in the project's source";
    return unit->model ? NULL : "no model is in use";
}

static const char *gap_in(const struct model *model, enum family family, enum objective objective)
{
    const bool known = objective == OBJECTIVE_SIZE ? model->sizes[family].count > 0
                                                   : model->speeds[family].compiler != NULL;
    return known ? NULL : "the model has no measurements for this compiler and objective";
}

/* Gives a function the decision that it won in a tune, if the model has learnt one. */
static bool take_tuned_override(const struct call *call, const struct unit *unit,
                                const struct model *model, struct function_record *function)
{
    const uint64_t key = tuned_override_key_for(
        tuned_override_key(function->name, function->hash), call->toolchain.name,
        objective_names[unit->objective], call->command.level);
    struct tuned_override tuned_override;
    struct prediction prediction = {.confidence = 1};
    if (!call->toolchain.plugin ||
        !tuned_overrides_find(&model->tuned_overrides, key, &tuned_override) ||
        !choices_parse(tuned_override.flags, &prediction.choices))
        return false;
    prediction.share = tuned_override.share;
    prediction.note = tuned_override.note;
    function_take_prediction(function, &prediction);
    function->file_flags = *tuned_override.file_flags ? tuned_override.file_flags : NULL;
    function->learnt = 1;
    return true;
}

static struct prediction predict(const struct call *call, const struct unit *unit,
                                 const struct model *model, const struct function_record *function)
{
    const enum family family = call->toolchain.family;
    if (unit->objective == OBJECTIVE_SIZE) {
        const struct features features = function_record_portable_features(function);
        return size_predict(&model->sizes[family], &features);
    }
    const struct model_input model_input = model_input_for(call, model, function);
    return unit->objective == OBJECTIVE_COMPILE_TIME ? compile_time_predict(&model_input, family)
                                                     : speed_predict(&model_input, &call->raised);
}

static void predict_functions(struct call *call, struct unit *unit, const struct model *model)
{
    const bool uses_trials =
        unit->effort == EFFORT_THOROUGH && unit->objective != OBJECTIVE_COMPILE_TIME;
    bool *const open = arena_alloc(unit->code.count, sizeof *open);
    bool *const asked = arena_alloc(unit->code.count, sizeof *asked);
    for (size_t i = 0; i < unit->code.count; i++) {
        struct function_record *const function = &unit->record.functions[i];
        if (function->cached || function->ineligible ||
            take_tuned_override(call, unit, model, function))
            continue;
        function->note = skip_reason(unit, i);
        asked[i] = !function->note;
        if (asked[i])
            function->note = gap_in(model, call->toolchain.family, unit->objective);
        /* A shared function's copies may differ, and their treatment for speed must not. */
        open[i] = !function->note && uses_trials &&
                  !(function->shared && unit->objective == OBJECTIVE_SPEED);
        if (!function->note && !open[i]) {
            const struct prediction prediction = predict(call, unit, model, function);
            function_take_prediction(function, &prediction);
        }
    }
    if (uses_trials && unit->objective == OBJECTIVE_SIZE)
        trial_compile_for_size(call, unit, model, open);
    else if (uses_trials)
        trial_compile_for_speed(call, unit, model, open);
    for (size_t i = 0; i < unit->code.count; i++) {
        if (asked[i])
            networks_add(call, unit, model, &unit->record.functions[i]);
        if (!unit->record.functions[i].cached)
            function_cache_store(call, unit, i);
    }
}

static enum reason predict_missing(struct call *call, struct unit *unit, bool inlining)
{
    struct model model = {0};
    struct hash id;
    if (unit->model && !model_load(unit->model, &model, &id))
        return call_explain(call, REASON_BAD_MODEL);
    if (unit->model && !hash_equal(id, unit->model_id)) {
        error_set("the model '%s' was replaced during the compile", unit->model);
        return call_explain(call, REASON_BAD_MODEL);
    }
    predict_functions(call, unit, &model);
    if (inlining) {
        inlining_predict(call, unit, &model);
        inlining_cache_store(call, unit);
    }
    return REASON_NONE;
}

/* A decision from a tune may turn off the passes that remove dead code, as that tune's did. */
static void require_verification(struct unit *unit)
{
    bool needed = unit->inlining.flags;
    for (size_t i = 0; i < unit->record.count; i++)
        needed |= unit->record.functions[i].learnt && unit->record.functions[i].flags;
    unit->verified |= needed && unit->effort != EFFORT_QUICK && !unit->profiled && !unit->lto;
}

enum reason predict_unit(struct call *call, struct unit *unit, const struct plan *plan)
{
    /* Without the plugin, only a probe can tell which diagnostics are the plain compiler's. */
    const bool may_probe = unit->effort != EFFORT_QUICK || !call->toolchain.plugin;
    const bool named_by_probe = unit->cplusplus && may_probe;
    if (!named_by_probe)
        function_table_from_stems(unit, plan);
    size_t missing = named_by_probe ? 1 : lookup_functions(call, unit);
    const bool inlining = unit->code.count > 0 && inlining_is_open(call, unit, plan) &&
                          !inlining_cache_lookup(call, unit);
    require_verification(unit);
    if (may_probe && (missing > 0 || inlining || unit->verified || !call->toolchain.plugin)) {
        struct plugin_report report;
        const enum reason reason = unit_probe(call, unit, &report);
        if (reason != REASON_NONE)
            return reason;
        if (named_by_probe)
            missing = lookup_functions(call, unit);
        unit_take_probe(unit, &report);
    }
    const char *const sweep = getenv(TRIAL_SWEEP_VARIABLE);
    if (sweep && unit->probed && call->toolchain.plugin && !trial_compile_sweep(call, unit, sweep))
        return call_explain(call, REASON_ANALYSIS_FAILED);
    const enum reason reason =
        missing > 0 || inlining ? predict_missing(call, unit, inlining) : REASON_NONE;
    require_verification(unit);
    return reason;
}
