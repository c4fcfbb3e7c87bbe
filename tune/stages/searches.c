#include "tune/stages/searches.h"

#include "base/arena.h"
#include "tune/stage_results.h"

#include <math.h>

/* The share of a search's time that goes to timing its best candidates again and simplifying them.
 */
static const double finishing_share = 0.25;

/* A search with fewer trials cannot show that there is nothing to find. */
enum { FEWEST_TELLING_TRIALS = 8 };
/* A smaller gain counts as none. */
static const double least_finding = 0.01;

/* The sizes of the parts add up only roughly, so a build over the cap is tried again smaller. */
static bool challenge_with_best(struct tuner *tuner, struct incumbent *incumbent,
                                struct search *search, struct ab_test *ab_test)
{
    const double cap = tuner->request->most_size * (double)tuner->engine->builds[0]->size;
    /* The first try may use time that is reserved for validation: without that try, the whole
     * search is lost. */
    for (bool first = true; first || stage_can_afford(tuner, search->trial_cost); first = false) {
        struct variant variant;
        if (!search_best(search, true, &variant)) {
            stage_note(tuner, search->trial_count > 0 ? "no candidate was better" : STAGE_NO_TIME);
            break;
        }
        if (incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, ab_test))
            return true;
        const double excess = (double)ab_test->sides[1]->size - cap;
        if (excess <= 0 || search->growth_allowed <= 0)
            break;
        search->growth_allowed -= excess + search->growth_allowed / 5 + 16;
    }
    return false;
}

static bool has_targets(struct tuner *tuner, const struct search *search)
{
    if (search->targets.count == 0)
        stage_note(tuner, tuner->request->refresh
                              ? "no hot function is new or stale"
                              : "the time is not spent in code that may be changed");
    return search->targets.count > 0;
}

/* Seconds for a handful of trials and a contest. */
static double least_for_a_search(const struct tuner *tuner, const struct search *search)
{
    return 5 * search->trial_cost + (tuner->engine->for_size ? 1 : 7) * tuner->engine->pair_cost;
}

/* Times the best candidates again and simplifies them, within `seconds`. Returns how many flags it
 * removed. */
static size_t finish_search(struct tuner *tuner, struct search *search, double seconds,
                            const char *simplify_stage)
{
    const char *const stage = tuner->progress.stage;
    const double until = tuner_time_spent(tuner) + seconds;
    search_retest(search, seconds * 0.35);
    stage_enter(tuner, simplify_stage);
    const size_t pruned = search_simplify(search, until - tuner_time_spent(tuner));
    stage_enter(tuner, stage);
    return pruned;
}

/* Inlining matters most for some programs and not at all for others, so its time follows its gain.
 */
void inlining_stage_run(struct stage_state *state, struct stage_budget budget)
{
    const double least_share = 0.09;
    struct tuner *const tuner = state->tuner;
    struct incumbent *const incumbent = &state->incumbent;
    const double started = tuner_time_spent(tuner);
    const double left = tuner_time_left(tuner);
    struct search *const search =
        search_start(tuner, incumbent->best, SEARCH_INLINING, incumbent->gain, incumbent->variance);
    if (!has_targets(tuner, search))
        return;
    if (left < 2 * least_for_a_search(tuner, search)) {
        stage_note(tuner, STAGE_NO_TIME); /* the search by function comes first */
        return;
    }

    for (size_t trials = SIZE_MAX; trials != search->trial_count;) {
        const double earned = (least_share + 6 * search_gain(search)) * left;
        const double seconds = fmin(budget.seconds, fmax(earned, 4.5 * search->trial_cost));
        trials = search->trial_count;
        search_run(search, started + seconds - tuner_time_spent(tuner));
    }
    if (search_gain(search) > 0)
        finish_search(tuner, search, finishing_share * (tuner_time_spent(tuner) - started),
                      STAGE_INLINING);
    challenge_with_best(tuner, incumbent, search, &(struct ab_test){0});
}

/* Starts the incumbent's search by function if it has none yet, and runs it. */
static struct search *search_functions(struct tuner *tuner, struct incumbent *incumbent,
                                       double seconds)
{
    if (!incumbent->functions)
        incumbent->functions = search_start(tuner, incumbent->best, SEARCH_FUNCTIONS,
                                            incumbent->gain, incumbent->variance);
    search_run(incumbent->functions, seconds);
    return incumbent->functions;
}

/* The search held the hot functions at one alignment, so this tries its result without that. */
static void try_unaligned(struct tuner *tuner, struct incumbent *incumbent, bool aligned_won,
                          size_t pruned)
{
    struct search *const search = incumbent->functions;
    stage_enter(tuner, STAGE_PRUNE);
    struct variant unaligned;
    if (search_best(search, false, &unaligned) &&
        tuner_time_left(tuner) > search->trial_cost + challenge_cost(tuner) &&
        !tuner->engine->for_size && !search->targets.whole)
        incumbent_challenge(tuner, incumbent, &unaligned, aligned_won ? MUST_NOT_LOSE : MUST_WIN,
                            &(struct ab_test){0});
    if (aligned_won)
        incumbent_keep_stage(
            tuner, incumbent,
            string_format("%zu flag%s did not matter", pruned, pruned == 1 ? "" : "s"));
    else if (incumbent->best == search->reference)
        stage_note(tuner, "the search by function left nothing to keep");
    else
        stage_note(tuner, "the functions' flags win without the alignment");
}

void functions_stage_run(struct stage_state *state, struct stage_budget budget)
{
    struct tuner *const tuner = state->tuner;
    struct incumbent *const incumbent = &state->incumbent;
    struct search *const search = search_functions(tuner, incumbent, 0);
    if (!has_targets(tuner, search))
        return;

    /* With little time, this search takes that of the later stages too. */
    const bool tight = budget.seconds - budget.reserved < 1.5 * least_for_a_search(tuner, search);
    const double available = budget.seconds - (tight ? 0 : budget.reserved);
    const double end = tuner_time_spent(tuner) + available;
    /* The first trials show what a build costs, and so how much must be left for the A/B tests. */
    search_run(search, available / (tight ? 2 : 4));
    const double tests = tuner->engine->for_size || tight ? 1 : 2;
    const double until = end - tests * (search->trial_cost + challenge_cost(tuner));
    const double seconds = until - tuner_time_spent(tuner);
    const double finishing =
        fmax(1.3 * finishing_share * seconds,
             fmin(0.55 * seconds, 12 * (search->trial_cost + tuner->engine->pair_cost)));
    search_run(search, seconds - finishing);
    const size_t pruned =
        finish_search(tuner, search, until - tuner_time_spent(tuner), STAGE_PRUNE);

    tuner->short_of_time |=
        search->trial_count < FEWEST_TELLING_TRIALS && !search_is_exhausted(search);
    const bool won = challenge_with_best(tuner, incumbent, search, &incumbent->by_function);
    if (!won)
        incumbent->by_function = (struct ab_test){0};
    try_unaligned(tuner, incumbent, won, pruned);
}

/* The log of the speed-up over the plain build, with what its search by function has found so far.
 */
static double expected_gain(const struct incumbent *incumbent)
{
    return incumbent->gain + (incumbent->functions ? search_gain(incumbent->functions) : 0);
}

/* Early gains are a fraction of the final ones. So this search counts as close while three times
 * its gain at half time, and one and a half times its gain at the end, would match the profile's.
 */
void without_pgo_stage_start(struct stage_state *state, struct stage_budget budget)
{
    state->without_pgo_is_close = true;
    for (int half = 1; state->without_pgo_is_close && half <= 2; half++) {
        search_functions(state->tuner, &state->without_pgo, budget.seconds / 2);
        state->without_pgo_is_close =
            3.0 / half * expected_gain(&state->without_pgo) >= expected_gain(&state->incumbent);
    }
}

bool without_pgo_is_far_ahead(const struct stage_state *state)
{
    return state->without_pgo_is_close &&
           expected_gain(&state->without_pgo) >= expected_gain(&state->incumbent) + 0.1;
}

void without_pgo_stage_decide(struct stage_state *state, struct stage_budget budget)
{
    struct tuner *const tuner = state->tuner;
    struct incumbent *const with = &state->incumbent;
    struct incumbent *const without = &state->without_pgo;
    stage_enter(tuner, STAGE_FUNCTIONS);
    const struct search *const with_profile = search_functions(tuner, with, 0.64 * budget.seconds);
    /* A profile can stand in the way of what a search would find, so one that has found nothing
     * gives the other a second turn. */
    const bool has_stalled = with_profile->trial_count >= FEWEST_TELLING_TRIALS &&
                             search_gain(with_profile) < least_finding;
    stage_enter(tuner, STAGE_FUNCTIONS_WITHOUT_PGO);
    if (has_stalled ||
        (state->without_pgo_is_close && 1.3 * expected_gain(without) > expected_gain(with)))
        search_functions(tuner, without, 0.36 * budget.seconds);
    state->without_pgo_won = (state->without_pgo_is_close || has_stalled) &&
                             expected_gain(without) > expected_gain(with);
    stage_enter(tuner, state->without_pgo_won ? STAGE_FUNCTIONS : STAGE_FUNCTIONS_WITHOUT_PGO);
    stage_note(tuner, "it lost the race");
    if (!state->without_pgo_won)
        return;

    static const char *const lost[] = {STAGE_PGO, STAGE_LTO, STAGE_INLINING, STAGE_PROCESSOR,
                                       STAGE_COLD_CODE};
    for (size_t i = 0; i < COUNT_OF(lost); i++)
        stage_withdraw(tuner, lost[i], "flags without a profile did better");
    state->incumbent = *without;
}
