#include "tune/stages/single_candidate.h"

#include "base/error.h"
#include "cache/lto_log.h"
#include "tune/budget.h"
#include "tune/defaults.h"
#include "tune/pgo_run.h"
#include "tune/stage_results.h"
#include "tune/stages/link_stage.h"

#include <math.h>

void baseline_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct engine *const engine = state->tuner->engine;
    struct build *const plain = engine->builds[0];
    /* A pin is part of every candidate, whatever it does. */
    struct build *const pinned = engine_build(engine, &plain->variant);
    struct ab_test test = ab_test_start(engine, plain, pinned);
    /* A long workload gives samples enough in one pair. A brief tune can do without. */
    const double affordable = 0.1 * state->tuner->budget / engine->pair_cost;
    const double pairs = fmin(engine->for_size ? 1 : 3,
                              fmax(!state->tuner->brief || pinned != plain, floor(affordable)));
    while ((double)test.count < pairs && ab_test_run_pair(engine, &test))
        continue;
    if (pinned->failure) {
        error_set("the %s fails: %s",
                  pinned == plain ? "plain build" : "build with the plan's pinned lines",
                  pinned->failure);
        engine_stop(engine);
    }
    state->incumbent.best = pinned;
    state->incumbent.gain = hash_equal(pinned->code, plain->code) ? 0 : ab_test_gain(&test);
    state->without_pgo = state->incumbent;
    incumbent_keep_stage(state->tuner, &state->incumbent, NULL);
}

const char *pgo_stage_skip_reason(const struct stage_state *state)
{
    const struct engine *const engine = state->tuner->engine;
    if (!state->tuner->request->pgo)
        return "--no-pgo was given";
    if (engine->for_size)
        return "a profile is for speed";
    for (size_t i = 0; i < engine->program.unit_count; i++)
        if (engine->program.units[i].profiled)
            return "the build has a profile of its own";
    return NULL;
}

void pgo_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct tuner *const tuner = state->tuner;
    struct incumbent *const incumbent = &state->incumbent;
    if (!stage_can_afford(tuner, 2.2 * incumbent->whole_cost + tuner->engine->pair_cost))
        return;
    struct variant variant = variant_copy(&tuner->engine->program, &incumbent->best->variant);
    const char *const failure = pgo_run(tuner, &variant);
    if (failure) {
        stage_note(tuner, failure);
        return;
    }
    state->pgo_won =
        incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, &(struct ab_test){0});
    pgo_keep_branches(tuner);
}

static struct variant with_lto(const struct program *program, const struct variant *without)
{
    struct variant variant = variant_copy(program, without);
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].live && !program->units[i].pinned && !program->units[i].lto)
            variant.files[i] = choices_with(variant.files[i], KNOB_LTO, 1);
    return variant;
}

const char *lto_stage_skip_reason(const struct stage_state *state)
{
    if (!state->tuner->request->lto)
        return "only --lto allows it";
    const struct variant variant =
        with_lto(&state->tuner->engine->program, &state->incumbent.best->variant);
    return variant_has(&state->tuner->engine->program, &variant, KNOB_LTO)
               ? NULL
               : "the build decides that itself";
}

/* Each link has compared itself with the plain one, and left out the files that LTO would change.
 */
static void report_files_without_lto(struct tuner *tuner, const struct variant *variant)
{
    /* A tune that has resumed may know the build's figures without having made it. */
    struct build *const build = engine_build(tuner->engine, variant);
    if (build->failure || !engine_fetch(tuner->engine, build))
        return;
    const struct strings sentences = lto_log_read(tuner->engine->session.folder);
    for (size_t i = 0; i < sentences.count; i++)
        if (!strings_contain(&tuner->result->warnings, sentences.items[i]))
            strings_add(&tuner->result->warnings, sentences.items[i]);
}

void lto_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    if (!stage_can_afford(state->tuner, 2 * state->incumbent.whole_cost))
        return;
    const struct variant variant =
        with_lto(&state->tuner->engine->program, &state->incumbent.best->variant);
    incumbent_challenge(state->tuner, &state->incumbent, &variant, MUST_WIN, &(struct ab_test){0});
    report_files_without_lto(state->tuner, &variant);
}

const char *cold_stage_skip_reason(const struct stage_state *state)
{
    const struct engine *const engine = state->tuner->engine;
    if (engine->for_size)
        return NULL;
    if (!engine->workloads.method.by_function)
        return "without samples, nothing is known to be cold";
    return engine->workloads.count > 1 || !isinf(state->tuner->request->most_size)
               ? NULL
               : "one workload cannot show what is cold";
}

/* Another input may well run a loop that these workloads do not, so only a cap on the size makes it
 * cold. */
static bool is_cold(const struct tuner *tuner, const struct build *best, size_t function)
{
    /* A function with less of the samples than this could run at half the speed unnoticed. */
    const double cold_share = 0.0001;
    const struct engine *const engine = tuner->engine;
    if (!isinf(tuner->request->most_size))
        return best->samples[function] <= cold_share * best->sample_total;
    return best->samples[function] == 0 && engine->builds[0]->samples[function] == 0 &&
           engine->program.functions[function].features.of[IR_WORK_IN_KERNELS] == 0;
}

static struct variant with_small_cold_code(const struct tuner *tuner, const struct build *best)
{
    const struct engine *const engine = tuner->engine;
    const struct choices *const small = choices_with(NULL, KNOB_SMALL, engine->for_size ? 2 : 1);
    struct variant variant = variant_copy(&engine->program, &best->variant);
    for (size_t i = 0; i < engine->program.function_count; i++) {
        const bool present = best->sizes[i] > 0 || !engine->workloads.method.by_function;
        const bool cold = engine->for_size || is_cold(tuner, best, i);
        if (present && cold && !engine->program.functions[i].fixed && !variant.functions[i])
            variant.functions[i] = small;
    }
    return variant;
}

void cold_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct tuner *const tuner = state->tuner;
    struct incumbent *const incumbent = &state->incumbent;
    if (!stage_can_afford(tuner, incumbent->whole_cost))
        return;
    const struct variant variant = with_small_cold_code(tuner, incumbent->best);
    const struct build *const smaller = engine_build(tuner->engine, &variant);
    if (smaller->failure || smaller->size < incumbent->best->size)
        incumbent_challenge(tuner, incumbent, &variant, MUST_NOT_LOSE, &(struct ab_test){0});
    else
        stage_note(tuner, "it is no smaller");
}

void defaults_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct tuner *const tuner = state->tuner;
    if (!stage_can_afford(tuner, state->incumbent.whole_cost))
        return;
    struct variant variant = variant_copy(&tuner->engine->program, &state->incumbent.best->variant);
    defaults_add(tuner, state->incumbent.best, &variant);
    incumbent_challenge(tuner, &state->incumbent, &variant, MUST_WIN, &(struct ab_test){0});
}

/* Gives the stage a row, and returns whether it is part of the candidate. */
static bool joins(struct tuner *tuner, const char *name, const char *key, const char *skip_reason,
                  struct strings *joined)
{
    stage_enter(tuner, name);
    if (!tuner_allows_stage(tuner, key))
        skip_reason = STAGE_LEFT_OUT;
    stage_note(tuner, skip_reason);
    if (!skip_reason)
        strings_add(joined, name);
    return !skip_reason;
}

void brief_stage_run(struct stage_state *state, struct stage_budget budget)
{
    (void)budget;
    struct tuner *const tuner = state->tuner;
    const struct program *const program = &tuner->engine->program;
    const struct build *const start = state->incumbent.best;
    struct variant variant = variant_copy(program, &start->variant);
    struct strings joined = {0};
    if (link_stage_belongs(state) && joins(tuner, STAGE_LINK, "link", NULL, &joined))
        link_stage_add_defaults(tuner, state->incumbent.best, &variant);
    const struct variant linked = variant_copy(program, &variant);
    const char *const failure =
        joins(tuner, STAGE_PGO, "pgo", pgo_stage_skip_reason(state), &joined)
            ? pgo_run(tuner, &variant)
            : NULL;
    if (failure) {
        stage_note(tuner, failure);
        joined.count--;
        variant = linked;
    }
    const char *const against_lto = lto_stage_skip_reason(state);
    if (tuner->engine->for_size && joins(tuner, STAGE_SMALL_CODE, "cold", NULL, &joined))
        variant.functions = with_small_cold_code(tuner, start).functions;
    if (!tuner->engine->for_size && joins(tuner, STAGE_DEFAULTS, "defaults", NULL, &joined))
        defaults_add(tuner, start, &variant);
    if (joins(tuner, STAGE_LTO, "lto",
              against_lto || budget_allows_lto(tuner) ? against_lto : STAGE_NO_TIME, &joined))
        variant = with_lto(program, &variant);
    if (joined.count == 0)
        return;
    stage_enter(tuner, joined.items[0]);
    incumbent_challenge(tuner, &state->incumbent, &variant, MUST_WIN, &(struct ab_test){0});
    const struct tune_stage first = *stage_current(tuner);
    for (size_t i = 0; i < joined.count; i++) {
        stage_enter(tuner, joined.items[i]);
        stage_current(tuner)->status = first.status;
        stage_current(tuner)->note = first.note ? first.note : "only the verdict has timed it";
    }
    if (variant_has(program, &variant, KNOB_PROFILE))
        pgo_keep_branches(tuner);
    report_files_without_lto(tuner, &variant);
}
