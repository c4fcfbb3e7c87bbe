#include "ccwrap/decide/predict_unit.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/trial_protocol.h"
#include "ccwrap/decide/candidate_compiles.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/decide/model_input.h"
#include "ccwrap/decide/networks.h"
#include "ccwrap/decide/size_defaults.h"
#include "ccwrap/probe.h"
#include "ccwrap/unit_cache.h"
#include "predict/model/compile_time.h"
#include "predict/model/size.h"
#include "predict/rules/speed.h"

#include <stdlib.h>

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

static const char *missing_model_reason(const struct call *call, const struct model *model,
                                        enum objective objective)
{
    const enum family family = call->toolchain.family;
    const bool known =
        objective == OBJECTIVE_SIZE
            ? model_for_size(model, call->toolchain.name)->count > 0
            : model->speeds[BASE_O2][family].compiler ||
                  (objective == OBJECTIVE_SPEED && model->speeds[BASE_O3][family].compiler);
    return known ? NULL : "the model has no measurements for this compiler and objective";
}

static bool find_tuned_override(const struct call *call, const struct unit_setup *setup,
                                const struct model *model, const struct function_record *function,
                                struct tuned_override *found)
{
    const uint64_t key = tuned_override_key_for(
        tuned_override_key(function->name, function->hash), call->toolchain.name,
        objective_names[objective_is_run_time(setup->objective) ? OBJECTIVE_SPEED
                                                                : setup->objective],
        call->command.level);
    return call->toolchain.plugin && tuned_overrides_find(&model->tuned_overrides, key, found);
}

/* Gives a function the decision that it won in a tune, if the model has learnt one. */
static bool take_tuned_override(const struct call *call, const struct unit_setup *setup,
                                const struct model *model, struct function_record *function)
{
    struct tuned_override tuned_override;
    struct prediction prediction = {.confidence = 1};
    if (!find_tuned_override(call, setup, model, function, &tuned_override))
        return false;
    if (tuned_override.choices)
        prediction.choices = *tuned_override.choices;
    prediction.share = tuned_override.share;
    prediction.note = tuned_override.note;
    function_take_prediction(function, &prediction);
    function->file_choices = tuned_override.file_choices;
    function->learnt = 1;
    return true;
}

/* A model with no measurements over -O3 can still tell hot functions from cold ones. */
static struct prediction decide_for_speed(const struct call *call,
                                          const struct unit_analysis *analysis,
                                          const struct function_record *function)
{
    const struct model *const model = &analysis->model;
    const enum family family = call->toolchain.family;
    const enum base_level base = model->speeds[BASE_O3][family].compiler ? BASE_O3 : BASE_O2;
    const struct model_input input =
        function->features.known[GROUP_SOURCE] && model->speeds[base][family].compiler
            ? model_input_for(call, model, base, function)
            : (struct model_input){.features = function->features};
    const struct speed_context context = {.family = family,
                                          .base = base,
                                          .level = call->command.level,
                                          .raised = &call->raised,
                                          .cpu = analysis->cpu.name,
                                          .sampled = analysis->sampled};
    return speed_decide(&input, &context);
}

static struct prediction predict(const struct call *call, const struct unit_setup *setup,
                                 const struct unit_analysis *analysis,
                                 const struct function_record *function)
{
    const struct model *const model = &analysis->model;
    const enum family family = call->toolchain.family;
    if (setup->objective == OBJECTIVE_SIZE) {
        const struct features features = function_record_portable_features(function);
        struct prediction prediction =
            size_predict(model_for_size(model, call->toolchain.name), &features);
        size_defaults_add(call, &prediction.choices);
        return prediction;
    }
    if (setup->objective == OBJECTIVE_SPEED)
        return decide_for_speed(call, analysis, function);
    const struct model_input model_input = model_input_for(call, model, BASE_O2, function);
    return setup->objective == OBJECTIVE_COMPILE_TIME ? compile_time_predict(&model_input, family)
                                                      : scores_predict(&model_input, &call->raised);
}

static void predict_functions(struct call *call, const struct unit_setup *setup,
                              struct unit_analysis *analysis, const struct model *model)
{
    const bool uses_trials =
        setup->effort == EFFORT_THOROUGH &&
        (setup->objective == OBJECTIVE_BALANCED || setup->objective == OBJECTIVE_SIZE);
    bool *const undecided = arena_alloc(analysis->code.count, sizeof *undecided);
    bool *const uses_model = arena_alloc(analysis->code.count, sizeof *uses_model);
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct function_record *const function = &analysis->functions[i];
        if (function->cached || function->ineligible ||
            take_tuned_override(call, setup, model, function))
            continue;
        function->note = skip_reason(setup, analysis, i);
        uses_model[i] = !function->note;
        if (uses_model[i])
            function->note = missing_model_reason(call, model, setup->objective);
        /* A function that several files define must get the same decision for speed in each, so it
         * gets no trial compiles, whose results may differ between its copies. */
        undecided[i] = !function->note && uses_trials &&
                       !(function->shared && setup->objective == OBJECTIVE_BALANCED);
        if (!function->note && !undecided[i]) {
            const struct prediction prediction = predict(call, setup, analysis, function);
            function_take_prediction(function, &prediction);
        }
    }
    if (uses_trials && setup->objective == OBJECTIVE_SIZE)
        candidates_compile_for_size(call, setup, analysis, model, undecided);
    else if (uses_trials)
        candidates_compile_for_speed(call, setup, analysis, model, undecided);
    for (size_t i = 0; i < analysis->code.count; i++) {
        if (uses_model[i])
            networks_add(call, setup, model, &analysis->functions[i]);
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

static enum reason predict_missing(struct call *call, const struct unit_setup *setup,
                                   struct unit_analysis *analysis, bool inlining)
{
    const enum reason reason = load_model(call, setup, &analysis->model);
    if (reason != REASON_NONE)
        return reason;
    predict_functions(call, setup, analysis, &analysis->model);
    if (inlining) {
        inlining_predict(call, setup, analysis, &analysis->model);
        inlining_cache_store(call, setup, analysis);
    }
    return REASON_NONE;
}

/* Has the object verified if the model chose inlining settings or gave a tuned override. Such an
 * override may turn off the passes that remove dead code, as it did in its tune. */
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
    return setup->objective == OBJECTIVE_SPEED && setup->model && call->toolchain.plugin &&
           !call->command.lto && !call->command.uses_profile;
}

static bool model_knows(const struct unit_analysis *analysis, const char *name, const char *hash)
{
    return tuned_overrides_find(&analysis->model.tuned_overrides, tuned_override_key(name, hash),
                                &(struct tuned_override){0});
}

/* Whether the model has learnt a tune of this unit. A model may name only the tune's functions, and
 * not their files. */
static bool was_tuned(const struct call *call, const struct unit_setup *setup,
                      const struct unit_analysis *analysis)
{
    bool any = model_knows(analysis, setup->name, OVERRIDE_TUNED_FILE);
    for (size_t i = 0; !any && i < analysis->code.count; i++)
        any = find_tuned_override(call, setup, &analysis->model, &analysis->functions[i],
                                  &(struct tuned_override){0});
    return any;
}

/* The names of C++ functions are not known before the compile, so any of them may have been. */
static bool has_sampled_function(const struct unit_setup *setup,
                                 const struct unit_analysis *analysis)
{
    bool any = setup->cplusplus;
    for (size_t i = 0; !any && i < analysis->code.count; i++)
        any = model_knows(analysis, analysis->functions[i].name, analysis->functions[i].hash);
    return any;
}

void predict_asked_function(struct call *call, const struct unit_setup *setup,
                            const struct unit_analysis *analysis, bool has_counts,
                            struct function_record *function)
{
    const struct model *const model = &analysis->model;
    if (has_counts) {
        const struct prediction prediction =
            speed_with_counts(call->toolchain.family, &call->raised);
        function_take_prediction(function, &prediction);
        return;
    }
    if (take_tuned_override(call, setup, model, function) ||
        function_cache_lookup(call, setup, analysis, function))
        return;
    struct function_record own = *function;
    own.shared = 0; /* what counts is the copy that this unit makes */
    const struct prediction prediction = decide_for_speed(call, analysis, &own);
    function_take_prediction(function, &prediction);
    networks_add(call, setup, model, function);
    function_cache_store(call, setup, analysis, function);
}

enum reason predict_unit(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis)
{
    const struct plan *const plan = &analysis->plan;
    if (may_ask(call, setup)) {
        const enum reason reason = load_model(call, setup, &analysis->model);
        /* A tune's decisions were measured with its own inlining, and must be verified. */
        analysis->asks = !was_tuned(call, setup, analysis);
        analysis->sampled = model_knows(analysis, setup->name, hash_to_string(setup->source_hash));
        if (reason != REASON_NONE || analysis->asks) {
            function_table_from_stems(setup, analysis, plan);
            if (!analysis->sampled || has_sampled_function(setup, analysis))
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
    const bool inlining = analysis->code.count > 0 &&
                          inlining_is_left_to_model(call, setup, analysis) &&
                          !inlining_cache_lookup(call, setup, analysis);
    require_verification(setup, analysis);
    if (may_probe &&
        (missing > 0 || inlining || analysis->file.verified || !call->toolchain.plugin)) {
        struct plugin_report report;
        const enum reason reason = unit_probe(call, setup, analysis, &report);
        if (reason != REASON_NONE)
            return reason;
        if (named_by_probe)
            missing = lookup_functions(call, setup, analysis);
        unit_take_probe(analysis, &report);
    }
    const char *const sweep = getenv(TRIAL_SWEEP_VARIABLE);
    if (sweep && analysis->probe.ran && call->toolchain.plugin &&
        !candidates_compile_sweep(call, setup, analysis, sweep))
        return call_note_error(call, REASON_ANALYSIS_FAILED);
    const enum reason reason =
        missing > 0 || inlining ? predict_missing(call, setup, analysis, inlining) : REASON_NONE;
    require_verification(setup, analysis);
    return reason;
}
