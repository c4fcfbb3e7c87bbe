#include "tune/stages.h"

#include "base/arena.h"
#include "tune/stage_results.h"
#include "tune/stages/refresh_stage.h"
#include "tune/stages/searches.h"
#include "tune/stages/single_candidate.h"
#include "tune/validation.h"

#include <math.h>

struct stage {
    const char *name;
    /* Whether the stage belongs in this tune at this point. NULL if it always does. */
    bool (*precondition)(const struct stage_state *state);
    /* Why a stage that belongs is skipped, for the report. May be NULL, and may return NULL. */
    const char *(*skip_reason)(const struct stage_state *state);
    double share; /* the most that it may take of the time that is left, or ONE_CANDIDATE */
    void (*run)(struct stage_state *state, struct stage_budget budget);
};

/* The share of a stage that takes as long as its builds and one A/B test do. */
#define ONE_CANDIDATE 0

static bool pgo_won(const struct stage_state *state)
{
    return state->pgo_won;
}

static bool without_pgo_won(const struct stage_state *state)
{
    return state->without_pgo_won;
}

static bool without_pgo_did_not_win(const struct stage_state *state)
{
    return !state->without_pgo_won;
}

static bool incumbent_may_win(const struct stage_state *state)
{
    return !without_pgo_is_far_ahead(state);
}

static bool is_for_size(const struct stage_state *state)
{
    return state->tuner->engine->for_size;
}

static bool has_size_cap(const struct stage_state *state)
{
    return !isinf(state->tuner->request->most_size);
}

/* Under a cap, the bytes that cold code gives up are the ones that hot code may spend. */
static bool cold_code_comes_first(const struct stage_state *state)
{
    return !is_for_size(state) && has_size_cap(state) && incumbent_may_win(state);
}

static bool cold_code_comes_last(const struct stage_state *state)
{
    return !is_for_size(state) && (!has_size_cap(state) || state->without_pgo_won);
}

/* LTO was tried on top of the profile, which has lost since. */
static bool lto_is_due_again(const struct stage_state *state)
{
    return state->without_pgo_won && state->tuner->request->lto;
}

/* In the order that they run. Rows with one name share a row of the report. */
static const struct stage stages[] = {
    {STAGE_BASELINE, NULL, NULL, ONE_CANDIDATE, baseline_stage_run},
    {STAGE_PGO, NULL, pgo_stage_skip_reason, ONE_CANDIDATE, pgo_stage_run},
    {STAGE_LTO, NULL, lto_stage_skip_reason, ONE_CANDIDATE, lto_stage_run},
    {STAGE_FUNCTIONS_WITHOUT_PGO, pgo_won, NULL, 0.11, without_pgo_stage_start},
    {STAGE_INLINING, incumbent_may_win, NULL, 0.5, inlining_stage_run},
    {STAGE_SMALL_CODE, is_for_size, cold_stage_skip_reason, ONE_CANDIDATE, cold_stage_run},
    {STAGE_COLD_CODE, cold_code_comes_first, cold_stage_skip_reason, ONE_CANDIDATE, cold_stage_run},
    {STAGE_FUNCTIONS_WITHOUT_PGO, pgo_won, NULL, 0.257, without_pgo_stage_decide},
    {STAGE_FUNCTIONS, without_pgo_did_not_win, NULL, 1, functions_stage_run},
    {STAGE_FUNCTIONS_WITHOUT_PGO, without_pgo_won, NULL, 1, functions_stage_run},
    {STAGE_COLD_CODE, cold_code_comes_last, cold_stage_skip_reason, ONE_CANDIDATE, cold_stage_run},
    {STAGE_LTO, lto_is_due_again, lto_stage_skip_reason, ONE_CANDIDATE, lto_stage_run},
};

/* With --refresh, the project's plan has settled all but the functions that are new or stale. */
static const struct stage refresh_stages[] = {
    {STAGE_BASELINE, NULL, NULL, ONE_CANDIDATE, baseline_stage_run},
    {STAGE_REFRESH, NULL, NULL, ONE_CANDIDATE, refresh_stage_run},
    {STAGE_FUNCTIONS, NULL, NULL, 1, functions_stage_run},
};

static const struct stage *end_of_stages(const struct tuner *tuner)
{
    return tuner->request->refresh ? refresh_stages + COUNT_OF(refresh_stages)
                                   : stages + COUNT_OF(stages);
}

static bool belongs(const struct stage *stage, const struct stage_state *state)
{
    return !stage->precondition || stage->precondition(state);
}

static const char *skip_reason_of(const struct stage *stage, const struct stage_state *state)
{
    return stage->skip_reason ? stage->skip_reason(state) : NULL;
}

/* Later stages of one candidate have time reserved for them, as far as they can be foreseen. */
static struct stage_budget budget_of(const struct stage *stage, const struct stage_state *state)
{
    struct stage_budget budget = {0};
    if (stage->share > 0)
        budget.seconds = stage->share * tuner_time_left(state->tuner);
    for (const struct stage *later = stage + 1; later < end_of_stages(state->tuner); later++)
        if (later->share == ONE_CANDIDATE && belongs(later, state) && !skip_reason_of(later, state))
            budget.reserved += state->incumbent.whole_cost + challenge_cost(state->tuner);
    return budget;
}

/* After the stages come the validation, and a whole build of the winner. */
static void reserve_time_for_the_end(const struct stage_state *state)
{
    struct tuner *const tuner = state->tuner;
    tuner->engine->whole_cost = state->incumbent.whole_cost;
    tuner->reserve = validation_cost(tuner) + state->incumbent.whole_cost;
}

struct incumbent stages_run(struct tuner *tuner)
{
    struct stage_state state = {
        .tuner = tuner,
        .incumbent = {.best = tuner->engine->builds[0], .whole_cost = tuner->engine->whole_cost},
    };
    for (const struct stage *stage = tuner->request->refresh ? refresh_stages : stages;
         stage < end_of_stages(tuner); stage++) {
        if (!belongs(stage, &state))
            continue;
        reserve_time_for_the_end(&state);
        stage_enter(tuner, stage->name);
        const char *const skip_reason = skip_reason_of(stage, &state);
        if (skip_reason)
            stage_note(tuner, skip_reason);
        else
            stage->run(&state, budget_of(stage, &state));
    }
    reserve_time_for_the_end(&state);
    stage_leave(tuner);
    return state.incumbent;
}
