#include "ccwrap/decide/predict_unit.h"

#include "base/arena.h"
#include "base/error.h"
#include "ccwrap/decide/candidate_compiles.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/decide/learnt.h"
#include "ccwrap/decide/networks.h"
#include "ccwrap/decide/predict_function.h"
#include "ccwrap/probe.h"
#include "ccwrap/unit_cache.h"

/* Returns how many functions the cache does not know. */
static size_t lookup_functions(struct call *call, const struct unit_setup *setup,
                               struct unit_analysis *analysis)
{
    size_t missing = 0;
    for (size_t i = 0; i < analysis->code.count; i++)
        missing += !function_cache_lookup(call, setup, analysis, &analysis->functions[i]);
    return missing;
}

/* Why the model is not asked about a function, or NULL. */
static const char *skip_reason(const struct unit_setup *setup, const struct unit_analysis *analysis,
                               size_t index)
{
    const struct source_function *const source = &analysis->code.functions[index];
    if (analysis->probe.ran && analysis->functions[index].size == 0)
        return NOTE_NO_CODE;
    /* Sizes are verified in the object, so for that objective the source need not have been
     * parsed. */
    if (!(setup->objective == OBJECTIVE_SIZE && analysis->probe.ran) && !source->parsed)
        return source->features.known[GROUP_SOURCE] ? "its source could not be parsed"
                                                    : "it is not defined in the project's source";
    return setup->model ? NULL : "no model is in use";
}

static void predict_functions(struct call *call, const struct unit_setup *setup,
                              struct unit_analysis *analysis)
{
    const bool searches = setup->effort == EFFORT_THOROUGH && setup->objective == OBJECTIVE_SIZE;
    bool *const undecided = arena_alloc(analysis->code.count, sizeof *undecided);
    bool *const uses_model = arena_alloc(analysis->code.count, sizeof *uses_model);
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct function_record *const function = &analysis->functions[i];
        if (function->cached || function->ineligible ||
            learnt_take_decision(call, setup, analysis, function))
            continue;
        function->note = skip_reason(setup, analysis, i);
        uses_model[i] = !function->note;
        if (uses_model[i])
            function->note = predict_missing_model(call, setup, analysis);
        undecided[i] = !function->note && searches;
        if (!function->note && !searches)
            predict_function(call, setup, analysis, function);
    }
    if (searches)
        candidates_compile_for_size(call, setup, analysis, &analysis->model, undecided);
    for (size_t i = 0; i < analysis->code.count; i++) {
        if (uses_model[i])
            networks_add(call, setup, &analysis->model, &analysis->functions[i]);
        if (!analysis->functions[i].cached)
            function_cache_store(call, setup, analysis, &analysis->functions[i]);
    }
}

static enum reason load_model(struct call *call, const struct unit_setup *setup,
                              struct model *model)
{
    struct hash id;
    if (setup->model && !model_load(setup->model, model, &id))
        return call_note_error(call, REASON_BAD_MODEL);
    if (setup->model && !hash_equal(id, setup->model_id)) {
        error_set("the model '%s' was replaced during the compile", setup->model);
        return call_note_error(call, REASON_BAD_MODEL);
    }
    return REASON_NONE;
}

/* Has the object verified if it has decisions from a tune that the model learnt. These may change
 * its inlining, or turn off the passes that remove dead code, as they did in the tune. */
static void require_verification(const struct unit_setup *setup, struct unit_analysis *analysis)
{
    bool needed = analysis->inlining.choices;
    for (size_t i = 0; i < analysis->code.count; i++)
        needed |= analysis->functions[i].learnt && analysis->functions[i].choices;
    analysis->file.verified |= needed && setup->effort != EFFORT_QUICK &&
                               !file_decision_prevents_verification(&analysis->file);
}

/* With LTO the compile makes no code, and with the user's profile the IR depends on a file that no
 * cache key covers. */
static bool may_ask(const struct call *call, const struct unit_setup *setup)
{
    return objective_is_run_time(setup->objective) && setup->model && call->toolchain.plugin &&
           !call->command.lto && !call->command.uses_profile;
}

enum reason predict_unit(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis)
{
    const struct plan *const plan = &analysis->plan;
    if (may_ask(call, setup)) {
        const enum reason reason = load_model(call, setup, &analysis->model);
        /* A tune's decisions were measured with its own inlining, and must be verified. */
        analysis->asks = !learnt_has_tune(call, setup, analysis);
        analysis->sampled = learnt_has_run(setup, analysis);
        if (reason != REASON_NONE || analysis->asks) {
            function_table_from_stems(setup, analysis, plan);
            if (!analysis->sampled || learnt_has_sampled_function(setup, analysis))
                inlining_start_from_o3(call, setup, analysis);
            return reason;
        }
    }
    /* Without the plugin, only a probe can tell which diagnostics are the plain compiler's. */
    const bool may_probe = setup->effort != EFFORT_QUICK || !call->toolchain.plugin;
    const bool named_by_probe = setup->cplusplus && may_probe;
    if (!named_by_probe)
        function_table_from_stems(setup, analysis, plan);
    size_t missing = named_by_probe ? 1 : lookup_functions(call, setup, analysis);
    const bool inlining = inlining_is_left_to_model(call, setup, analysis);
    if (inlining && missing == 0)
        inlining_take_from_tune(call, setup, analysis);
    require_verification(setup, analysis);
    if (may_probe && (missing > 0 || analysis->file.verified || !call->toolchain.plugin)) {
        struct plugin_report report;
        const enum reason reason = unit_probe(call, setup, analysis, &report);
        if (reason != REASON_NONE)
            return reason;
        if (named_by_probe)
            missing = lookup_functions(call, setup, analysis);
        unit_take_probe(analysis, &report);
    }
    const char *const sweep = call->mode.sweep;
    if (sweep && analysis->probe.ran && call->toolchain.plugin &&
        !candidates_compile_sweep(call, setup, analysis, sweep))
        return call_note_error(call, REASON_ANALYSIS_FAILED);
    const enum reason reason =
        missing > 0 ? load_model(call, setup, &analysis->model) : REASON_NONE;
    if (reason == REASON_NONE && missing > 0)
        predict_functions(call, setup, analysis);
    if (inlining)
        inlining_take_from_tune(call, setup, analysis);
    require_verification(setup, analysis);
    return reason;
}
