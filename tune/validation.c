#include "tune/validation.h"

#include "base/arena.h"
#include "tune/check_run.h"
#include "tune/feedback_writer.h"

#include <math.h>

static const double usual_share = 0.09, most_share = 0.2; /* of the budget */
/* A build whose speed-up when it runs alone is surely below this is refused. */
static const double least_alone = 0.98;
/* A close check run may go on for this share of the budget, even past the budget's end. */
static const double longest_check_run = 0.1;

enum { FEWEST_PAIRS = 6, USUAL_PAIRS = 16, MOST_PAIRS = 400, MOST_BLOCKS = 12, PAIRS_ALONE = 4 };

static double pairs_wanted(const struct tuner *tuner)
{
    const double affordable = tuner->budget / tuner->engine->pair_cost;
    const double pairs = fmax(usual_share * affordable, fmin(USUAL_PAIRS, most_share * affordable));
    return fmax(FEWEST_PAIRS, fmin(pairs, tuner->engine->for_size ? USUAL_PAIRS : MOST_PAIRS));
}

static size_t pairs_alone(const struct tuner *tuner)
{
    return (size_t)fmax(2, fmin(4 * PAIRS_ALONE, pairs_wanted(tuner) / 6));
}

/* The seconds for the unpaired runs and the check runs. */
static double extra_checks_cost(const struct tuner *tuner)
{
    double seconds = tuner->engine->workloads.method.paired
                         ? (double)pairs_alone(tuner) * tuner->engine->pair_cost
                         : 0;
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
    const size_t pairs = pairs_alone(tuner);
    const char *refusal = NULL;
    for (size_t i = tuner->request->measure.runs.count; i < tuner->engine->workloads.count; i++) {
        const char *const own = time_check_run(tuner, best, i);
        refusal = own ? own : refusal;
    }
    struct ab_test alone = fresh_ab_test(tuner, best);
    alone.alone = true;
    if (!tuner->engine->workloads.method.paired || !run_until(tuner, &alone, pairs))
        return refusal;
    result->alone = interval_of_blocks(alone.ratios, pairs, 1);
    return !tuner->engine->for_size && result->alone.high < least_alone
               ? "the best candidate is slower when it runs alone"
               : refusal;
}

static void report_workloads(const struct tuner *tuner, const struct ab_test *ab_test,
                             size_t blocks)
{
    double *const ratios = arena_alloc(ab_test->count, sizeof *ratios);
    for (size_t i = 0; i < ab_test->workload_count; i++) {
        for (size_t pair = 0; pair < ab_test->count; pair++)
            ratios[pair] = ab_test->parts[pair * ab_test->workload_count + i];
        tuner->result->workloads[i].interval =
            interval_of_blocks(ratios, blocks, ab_test->count / blocks);
    }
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
    const size_t pairs =
        (size_t)fmax(FEWEST_PAIRS, fmin(2 * pairs_wanted(tuner), spare / tuner->engine->pair_cost));
    const size_t per_block = pairs < 5 * PAIRS_PER_BLOCK
                                 ? 2
                                 : PAIRS_PER_BLOCK * (1 + pairs / (PAIRS_PER_BLOCK * MOST_BLOCKS));
    const size_t blocks = pairs / per_block;
    struct ab_test ab_test = fresh_ab_test(tuner, best);
    run_until(tuner, &ab_test, blocks / 2 * per_block);
    const char *const refusal = run_extra_checks(tuner, best);
    const bool sound = run_until(tuner, &ab_test, blocks * per_block);
    feedback_write_trial(tuner, &ab_test);
    if (!sound)
        return string_format("the best candidate failed in the end: %s",
                             best->failure ? best->failure : "");

    result->interval = interval_of_blocks(ab_test.ratios, blocks, per_block);
    result->validation_pairs = ab_test.count;
    result->size_ratio = (double)best->size / (double)plain->size;
    report_workloads(tuner, &ab_test, blocks);
    if (refusal)
        return refusal;
    if (result->size_ratio > tuner->request->most_size)
        return "the best candidate grows the code past --max-growth";
    if (tuner->engine->for_size)
        return best->size < plain->size ? NULL : "no candidate is smaller than the plain build";
    return result->interval.low > 1 ? NULL
                                    : "the best candidate is not clearly faster on fresh runs";
}
