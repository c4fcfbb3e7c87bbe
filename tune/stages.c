#include "tune/stages.h"

#include "tune/stage_results.h"
#include "tune/stages/calls_stage.h"
#include "tune/stages/link_stage.h"
#include "tune/stages/processor_stage.h"
#include "tune/stages/refresh_stage.h"
#include "tune/stages/searches.h"
#include "tune/stages/single_candidate.h"
#include "tune/validation.h"

#include <math.h>

struct stage {
    const char *name;
    const char *key; /* for --stages; NULL if it always runs */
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

static bool has_time_to_search(const struct stage_state *state)
{
    return !state->tuner->brief;
}

/* A search by function tries the defaults on each function first. */
static bool defaults_are_left_over(const struct stage_state *state)
{
    return !is_for_size(state) && !tuner_allows_stage(state->tuner, "functions");
}

/* In the order that they run. Rows with one name share a row of the report. */
static const struct stage stages[] = {
    {STAGE_BASELINE, NULL, NULL, NULL, ONE_CANDIDATE, baseline_stage_run},
    {STAGE_LINK, "link", link_stage_belongs, NULL, 0.1, link_stage_run},
    {STAGE_CALLS, "calls", calls_stage_belongs, NULL, ONE_CANDIDATE, calls_stage_run},
    {STAGE_PGO, "pgo", NULL, pgo_stage_skip_reason, ONE_CANDIDATE, pgo_stage_run},
    {STAGE_LTO, "lto", NULL, lto_stage_skip_reason, ONE_CANDIDATE, lto_stage_run},
    {STAGE_FUNCTIONS_WITHOUT_PGO, "functions", pgo_won, NULL, 0.11, without_pgo_stage_start},
    {STAGE_INLINING, "inlining", incumbent_may_win, NULL, 0.5, inlining_stage_run},
    {STAGE_DEFAULTS, "defaults", defaults_are_left_over, NULL, ONE_CANDIDATE, defaults_stage_run},
    {STAGE_PROCESSOR, "processor", incumbent_may_win, processor_stage_skip_reason, 0.15,
     processor_stage_run},
    {STAGE_SMALL_CODE, "cold", is_for_size, cold_stage_skip_reason, ONE_CANDIDATE, cold_stage_run},
    {STAGE_COLD_CODE, "cold", cold_code_comes_first, cold_stage_skip_reason, ONE_CANDIDATE,
     cold_stage_run},
    {STAGE_FUNCTIONS_WITHOUT_PGO, "functions", pgo_won, NULL, 0.257, without_pgo_stage_decide},
    {STAGE_FUNCTIONS, "functions", without_pgo_did_not_win, NULL, 1, functions_stage_run},
    {STAGE_FUNCTIONS_WITHOUT_PGO, "functions", without_pgo_won, NULL, 1, functions_stage_run},
    {STAGE_COLD_CODE, "cold", cold_code_comes_last, cold_stage_skip_reason, ONE_CANDIDATE,
     cold_stage_run},
    {STAGE_LTO, "lto", lto_is_due_again, lto_stage_skip_reason, ONE_CANDIDATE, lto_stage_run},
    {STAGE_PROCESSOR, "processor", without_pgo_won, processor_stage_skip_reason, ONE_CANDIDATE,
     processor_stage_run},
    {0},
};

/* With --refresh, the project's plan has settled all but the functions that are new or stale. */
static const struct stage refresh_stages[] = {
    {STAGE_BASELINE, NULL, NULL, NULL, ONE_CANDIDATE, baseline_stage_run},
    {STAGE_REFRESH, NULL, NULL, NULL, ONE_CANDIDATE, refresh_stage_run},
    {STAGE_FUNCTIONS, "functions", has_time_to_search, NULL, 1, functions_stage_run},
    {0},
};

static const struct stage brief_stages[] = {
    {STAGE_BASELINE, NULL, NULL, NULL, ONE_CANDIDATE, baseline_stage_run},
    {STAGE_PGO, NULL, NULL, NULL, ONE_CANDIDATE, brief_stage_run},
    {0},
};

struct strings stage_keys(void)
{
    struct strings keys = {0};
    for (const struct stage *stage = stages; stage->name; stage++)
        if (stage->key && !strings_contain(&keys, stage->key))
            strings_add(&keys, stage->key);
    return keys;
}

static const struct stage *first_stage(const struct tuner *tuner)
{
    if (tuner->request->refresh)
        return refresh_stages;
    return tuner->brief ? brief_stages : stages;
}

static bool belongs(const struct stage *stage, const struct stage_state *state)
{
    return !stage->precondition || stage->precondition(state);
}

static const char *skip_reason_of(const struct stage *stage, const struct stage_state *state)
{
    if (stage->key && !tuner_allows_stage(state->tuner, stage->key))
        return STAGE_LEFT_OUT;
    return stage->skip_reason ? stage->skip_reason(state) : NULL;
}

/* Later stages of one candidate have time reserved for them, as far as they can be foreseen. */
static struct stage_budget budget_of(const struct stage *stage, const struct stage_state *state)
{
    struct stage_budget budget = {0};
    /* The shares are what the search by function can spare. */
    const bool is_last_search = !tuner_allows_stage(state->tuner, "functions");
    if (stage->share > 0)
        budget.seconds = (is_last_search ? fmax(stage->share, 0.7) : stage->share) *
                         tuner_time_left(state->tuner);
    for (const struct stage *later = stage + 1; later->name; later++)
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
    for (const struct stage *stage = first_stage(tuner); stage->name; stage++) {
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
