#include "tune/validation.h"

#include "tune/check_run.h"
#include "tune/feedback_writer.h"
#include "tune/stages/link_stage.h"

#include <math.h>

/* Of the budget. Runs in turn are noisier, and get twice the usual share. */
static const double usual_share = 0.09, most_share = 0.2, long_share = 0.35;
/* A build whose speed-up when it runs alone, or on one workload, is surely below this is refused.
 */
static const double least_on_any = 0.98;
/* A close check run may go on for this share of the budget, even past the budget's end. */
static const double longest_check_run = 0.1;

/* A long workload may get as few as FEWEST_LONG_PAIRS. */
enum {
    FEWEST_LONG_PAIRS = 3,
    FEWEST_PAIRS = 6,
    USUAL_PAIRS = 16,
    MOST_PAIRS = 400,
    MOST_BLOCKS = 12,
    PAIRS_ALONE = 4
};

static double fewest_pairs(const struct tuner *tuner)
{
    return fmax(FEWEST_LONG_PAIRS,
                fmin(FEWEST_PAIRS, floor(long_share * tuner->budget / tuner->engine->pair_cost)));
}

static double pairs_wanted(const struct tuner *tuner)
{
    const double affordable = tuner->budget / tuner->engine->pair_cost;
    const double share = (tuner->engine->workloads.method.paired ? 1 : 2) * usual_share;
    const double pairs = fmax(share * affordable, fmin(USUAL_PAIRS, most_share * affordable));
    return fmax(fewest_pairs(tuner),
                fmin(pairs, tuner->engine->for_size ? USUAL_PAIRS : MOST_PAIRS));
}

static size_t pairs_alone(const struct tuner *tuner)
{
    if (!tuner->engine->workloads.method.paired || fewest_pairs(tuner) < FEWEST_PAIRS)
        return 0;
    return (size_t)fmax(2, fmin(4 * PAIRS_ALONE, pairs_wanted(tuner) / 6));
}

/* The seconds for the unpaired runs and the check runs. */
static double extra_checks_cost(const struct tuner *tuner)
{
    double seconds = (double)pairs_alone(tuner) * tuner->engine->pair_cost;
    for (size_t i = tuner->request->measure.runs.count; i < tuner->engine->workloads.count; i++)
        seconds += 2 * CHECK_RUN_FEWEST_PAIRS * 2 * tuner->engine->workloads.items[i].seconds;
    return seconds;
}

double validation_cost(const struct tuner *tuner)
{
    return pairs_wanted(tuner) * tuner->engine->pair_cost + extra_checks_cost(tuner);
}

static struct ab_test fresh_ab_test(const struct tuner *tuner, struct build *best)
{
    struct ab_test ab_test = ab_test_start(tuner->engine, tuner->engine->builds[0], best);
    ab_test.sampled = false;
    ab_test.alone = variant_changes_memory(&best->variant);
    return ab_test;
}

static bool run_until(struct tuner *tuner, struct ab_test *ab_test, size_t count)
{
    while (ab_test->count < count)
        if (!ab_test_run_pair(tuner->engine, ab_test))
            return false;
    return true;
}

/* Times the build on one check run. Returns why it is refused, or NULL. */
static const char *time_check_run(struct tuner *tuner, struct build *best, size_t workload)
{
    const double until = tuner_time_spent(tuner) + longest_check_run * tuner->budget;
    const char *const command = tuner->engine->workloads.items[workload].command;
    struct ab_test ab_test = fresh_ab_test(tuner, best);
    ab_test.first_workload = workload;
    ab_test.workload_count = 1;
    for (size_t pairs = CHECK_RUN_FEWEST_PAIRS;; pairs *= 2) {
        if (!run_until(tuner, &ab_test, pairs))
            return best->failure;
        const struct interval interval = interval_of_blocks(ab_test.ratios, pairs, 1);
        tuner->result->workloads[workload].interval = interval;
        const enum check_run_result result = check_run_judge(ab_test.ratios, pairs);
        if (tuner->engine->for_size || result == CHECK_RUN_PASSES)
            return NULL;
        if (result == CHECK_RUN_SLOWER)
            return string_format("the best candidate is slower on the check run '%s'", command);
        if (pairs == CHECK_RUN_MOST_PAIRS ||
            (pairs >= (size_t)4 * CHECK_RUN_FEWEST_PAIRS && tuner_time_spent(tuner) > until))
            return string_format(
                "the best candidate may be slower on the check run '%s': %zu pairs "
                "put its speed-up between %.3f and %.3f",
                command, pairs, interval.low, interval.high);
    }
}

/* Times the check runs, and the build unpaired, as users will run it. Returns why it is refused, or
 * NULL. */
static const char *run_extra_checks(struct tuner *tuner, struct build *best)
{
    struct tune_result *const result = tuner->result;
    const size_t pairs = variant_changes_memory(&best->variant) ? 0 : pairs_alone(tuner);
    const char *refusal = NULL;
    for (size_t i = tuner->request->measure.runs.count; i < tuner->engine->workloads.count; i++) {
        const char *const own = time_check_run(tuner, best, i);
        refusal = own ? own : refusal;
    }
    struct ab_test alone = fresh_ab_test(tuner, best);
    alone.alone = true;
    if (pairs == 0 || !run_until(tuner, &alone, pairs))
        return refusal;
    result->alone = interval_of_blocks(alone.ratios, pairs, 1);
    return !tuner->engine->for_size && result->alone.high < least_on_any
               ? "the best candidate is slower when it runs alone"
               : refusal;
}

/* Returns why the build is refused for one of them, or NULL. */
static const char *report_workloads(const struct tuner *tuner, const struct ab_test *ab_test,
                                    size_t blocks)
{
    const char *refusal = NULL;
    for (size_t i = 0; i < ab_test->workload_count; i++) {
        struct tune_workload *const workload = &tuner->result->workloads[i];
        workload->interval = ab_test_workload_interval(ab_test, i, blocks);
        if (tuner->engine->workloads.items[i].score.count > 0)
            workload->score = ab_test_reference_score(ab_test, i);
        if (ab_test->workload_count > 1 && !tuner->engine->for_size &&
            workload->interval.high < least_on_any)
            refusal = string_format("the best candidate is slower on '%s'", workload->command);
    }
    return refusal;
}

static const char *refuse(const struct tuner *tuner, const char *reason)
{
    tuner->result->cause = CAUSE_REFUSED;
    return reason;
}

const char *validation_run(struct tuner *tuner, struct build *best)
{
    struct tune_result *const result = tuner->result;
    const struct build *const plain = tuner->engine->builds[0];
    if (hash_equal(best->code, plain->code))
        return tuner->engine->for_size ? "no candidate is smaller than the plain build"
                                       : "no candidate is faster than the plain build";

    /* The number of pairs is fixed before the first, so that luck cannot choose when to stop. */
    const double spare = tuner->budget - tuner_time_spent(tuner) - tuner->engine->whole_cost -
                         extra_checks_cost(tuner);
    const size_t pairs = (size_t)fmax(
        fewest_pairs(tuner), fmin(2 * pairs_wanted(tuner), spare / tuner->engine->pair_cost));
    const size_t per_block = pairs < 5 * PAIRS_PER_BLOCK
                                 ? 1 + (pairs >= FEWEST_PAIRS)
                                 : PAIRS_PER_BLOCK * (1 + pairs / (PAIRS_PER_BLOCK * MOST_BLOCKS));
    const size_t blocks = pairs / per_block;
    struct ab_test ab_test = fresh_ab_test(tuner, best);
    run_until(tuner, &ab_test, blocks / 2 * per_block);
    const char *const refusal = run_extra_checks(tuner, best);
    const bool sound = run_until(tuner, &ab_test, blocks * per_block);
    feedback_write_trial(tuner, &ab_test);
    if (!sound)
        return refuse(tuner, string_format("the best candidate failed in the end: %s",
                                           best->failure ? best->failure : ""));

    result->interval = interval_of_blocks(ab_test.ratios, blocks, per_block);
    result->validation_pairs = ab_test.count;
    result->size_ratio = (double)best->size / (double)plain->size;
    const char *const uneven = report_workloads(tuner, &ab_test, blocks);
    if (refusal || uneven)
        return refuse(tuner, refusal ? refusal : uneven);
    const char *const too_large =
        variant_changes_memory(&best->variant) ? link_stage_check_memory(tuner, best) : NULL;
    result->link = best->variant.link;
    result->peak_kb[0] = best->peak_kb > 0 ? plain->peak_kb : 0;
    result->peak_kb[1] = best->peak_kb;
    if (ab_test.alone)
        result->alone = result->interval;
    if (too_large)
        return refuse(tuner, string_format("the best candidate is refused: %s", too_large));
    if (result->size_ratio > tuner->request->most_size)
        return refuse(tuner, "the best candidate grows the code past --max-growth");
    if (tuner->engine->for_size)
        return best->size < plain->size ? NULL : "no candidate is smaller than the plain build";
    return result->interval.low > 1 ? NULL
                                    : "the best candidate is not clearly faster on fresh runs";
}
