#include "tune/incumbent.h"

#include "tune/feedback_writer.h"
#include "tune/stage_results.h"

#include <math.h>

/* The least gain that counts as a win, and the most loss that counts as a tie. */
static const double least_win = 0.002, least_win_in_turn = 0.01, most_loss = 0.002;
/* An A/B test may take this share of the budget if it stays close. */
static const double longest_challenge = 0.035;

enum { FEWEST_PAIRS = 3, MOST_PAIRS = 40 };

void incumbent_keep_stage(struct tuner *tuner, const struct incumbent *incumbent, const char *note)
{
    struct tune_stage *const stage = stage_current(tuner);
    stage->status = STAGE_KEPT;
    stage->note = note;
    stage->size_ratio = (double)incumbent->best->size / (double)tuner->engine->builds[0]->size;
    if (!tuner->engine->for_size)
        stage->interval = interval_around(incumbent->gain, incumbent->variance);
}

double challenge_cost(const struct tuner *tuner)
{
    return tuner->engine->for_size ? tuner->engine->pair_cost
                                   : fmax(FEWEST_PAIRS * tuner->engine->pair_cost,
                                          fmin(MOST_PAIRS * tuner->engine->pair_cost,
                                               0.6 * longest_challenge * tuner->budget));
}

/* How far the challenger's gain, less the penalty for its size, is above the least that wins. */
static double margin_of(const struct ab_test *ab_test, enum acceptance acceptance)
{
    const double growth = log((double)ab_test->sides[1]->size / (double)ab_test->sides[0]->size);
    if (acceptance == MUST_WIN_IN_TURN)
        return ab_test_gain(ab_test) - least_win_in_turn;
    return ab_test_gain(ab_test) - growth_penalty * growth -
           (acceptance == MUST_WIN ? least_win : -most_loss);
}

static bool wins_on_time(struct tuner *tuner, struct ab_test *ab_test, enum acceptance acceptance)
{
    const double until = tuner_time_spent(tuner) + longest_challenge * tuner->budget;
    while (ab_test_run_pair(tuner->engine, ab_test)) {
        const bool clear = fabs(margin_of(ab_test, acceptance)) >
                           2.2 * sqrt(ab_test_variance(tuner->engine, ab_test));
        const bool lost =
            margin_of(ab_test, acceptance) < -4 * sqrt(ab_test_variance(tuner->engine, ab_test));
        const bool enough = clear || ab_test->count == MOST_PAIRS ||
                            tuner_time_spent(tuner) + tuner->engine->pair_cost > until;
        if (lost || (enough && ab_test->count >= FEWEST_PAIRS) ||
            (ab_test->count >= 2 && tuner_time_left(tuner) < tuner->engine->pair_cost))
            return margin_of(ab_test, acceptance) >
                   (acceptance != MUST_NOT_LOSE
                        ? 0.5 * sqrt(ab_test_variance(tuner->engine, ab_test))
                        : 0);
    }
    return false;
}

static bool passes_check_runs(struct tuner *tuner, struct build *build)
{
    struct ab_test ab_test = ab_test_start(tuner->engine, tuner->engine->builds[0], build);
    ab_test.first_workload = tuner->request->measure.runs.count;
    ab_test.workload_count = tuner->request->measure.check_runs.count;
    ab_test.sampled = false;
    return ab_test.workload_count == 0 || ab_test_run_pair(tuner->engine, &ab_test);
}

/* A gain on one workload must not be bought with a clear loss on another. */
static bool slows_a_workload(const struct ab_test *ab_test)
{
    const double least_speedup = 0.99;
    for (size_t i = 0; ab_test->workload_count > 1 && ab_test->count >= FEWEST_PAIRS &&
                       i < ab_test->workload_count;
         i++)
        if (ab_test_workload_interval(ab_test, i, ab_test->count).high < least_speedup)
            return true;
    return false;
}

/* Returns why the challenger loses, or NULL. */
static const char *compare_with_incumbent(struct tuner *tuner, struct ab_test *ab_test,
                                          enum acceptance acceptance)
{
    struct build *const best = ab_test->sides[0];
    struct build *const challenger = ab_test->sides[1];
    if (challenger->failure)
        return challenger->failure;
    if (hash_equal(challenger->code, best->code))
        return acceptance != MUST_NOT_LOSE ? "it makes the same code" : NULL;
    const double cap = fmax((double)best->size,
                            tuner->request->most_size * (double)tuner->engine->builds[0]->size);
    if ((double)challenger->size > cap)
        return "it grows the code past --max-growth";
    if (tuner->engine->for_size && challenger->size + (acceptance == MUST_WIN) > best->size)
        return "it is no smaller";
    if (tuner->brief)
        return NULL; /* all the runs that there is time for go to the validation */
    const bool wins = tuner->engine->for_size ? ab_test_run_pair(tuner->engine, ab_test)
                                              : wins_on_time(tuner, ab_test, acceptance);
    if (wins && slows_a_workload(ab_test))
        return "it slows one of the workloads";
    if (wins && passes_check_runs(tuner, challenger))
        return NULL;
    return challenger->failure ? challenger->failure : "it is no faster";
}

bool incumbent_challenge(struct tuner *tuner, struct incumbent *incumbent,
                         const struct variant *variant, enum acceptance acceptance,
                         struct ab_test *ab_test)
{
    struct build *const challenger = engine_build(tuner->engine, variant);
    *ab_test = ab_test_start(tuner->engine, incumbent->best, challenger);
    ab_test->alone = acceptance == MUST_WIN_IN_TURN;
    const char *const loss = compare_with_incumbent(tuner, ab_test, acceptance);
    feedback_write_baseline(tuner, incumbent->best);
    feedback_write_trial(tuner, ab_test);
    const double gain = incumbent->gain + ab_test_gain(ab_test);
    const double variance =
        incumbent->variance + (ab_test->count > 0 ? ab_test_variance(tuner->engine, ab_test) : 0);
    if (!tuner->brief && (!loss || (ab_test->count > 0 && !challenger->failure)))
        stage_add_candidate(tuner, (double)challenger->size, gain, !loss);
    struct tune_stage *const stage = stage_current(tuner);
    if (loss && stage->status == STAGE_KEPT)
        return false;
    stage->status = loss ? STAGE_DROPPED : STAGE_KEPT;
    stage->note = loss;
    if (!tuner->engine->for_size && !tuner->brief && (!loss || ab_test->count > 0))
        stage->interval = interval_around(gain, variance);
    stage->size_ratio = (double)challenger->size / (double)tuner->engine->builds[0]->size;
    if (loss)
        return false;
    for (size_t i = 0; hash_equal(challenger->code, incumbent->best->code) &&
                       challenger->sample_total == 0 && i < tuner->engine->program.function_count;
         i++)
        challenger->samples[i] = incumbent->best->samples[i];
    if (challenger->sample_total == 0)
        challenger->sample_total = incumbent->best->sample_total;
    incumbent->best = challenger;
    incumbent->gain = gain;
    incumbent->variance = variance;
    incumbent->whole_cost = fmax(incumbent->whole_cost, challenger->cost);
    if (!tuner->engine->for_size)
        tuner->progress.best = stage->interval;
    return true;
}
