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

enum { FEWEST_PAIRS = 6, USUAL_PAIRS = 16, MOST_PAIRS = 400, MOST_BLOCKS = 12, SIDE_PAIRS = 4 };

static double pairs_wanted(const struct lab *lab)
{
    const double affordable = lab->budget / lab->pair_cost;
    const double pairs = fmax(usual_share * affordable, fmin(USUAL_PAIRS, most_share * affordable));
    return fmax(FEWEST_PAIRS, fmin(pairs, lab->for_size ? USUAL_PAIRS : MOST_PAIRS));
}

static size_t side_pairs(const struct lab *lab)
{
    return (size_t)fmax(2, fmin(4 * SIDE_PAIRS, pairs_wanted(lab) / 6));
}

/* Of the runs alone and the check runs. */
static double side_cost(const struct lab *lab)
{
    double seconds = lab->workloads.method.paired ? (double)side_pairs(lab) * lab->pair_cost : 0;
    for (size_t i = lab->request->runs.count; i < lab->workloads.count; i++)
        seconds += 2 * CHECK_RUN_FEWEST_PAIRS * 2 * lab->workloads.items[i].seconds;
    return seconds;
}

double verdict_cost(const struct lab *lab)
{
    return pairs_wanted(lab) * lab->pair_cost + side_cost(lab);
}

static struct duel fresh_duel(const struct lab *lab, struct build *best)
{
    struct duel duel = duel_start(lab, lab->builds[0], best);
    duel.sampled = false;
    return duel;
}

static bool run_until(struct lab *lab, struct duel *duel, size_t count)
{
    while (duel->count < count)
        if (!duel_run_pair(lab, duel))
            return false;
    return true;
}

/* Times the build on one check run. Returns why it is refused, or NULL. */
static const char *time_check_run(struct lab *lab, struct build *best, size_t workload)
{
    const double until = lab->memo.spent + longest_check_run * lab->budget;
    const char *const command = lab->workloads.items[workload].command;
    struct duel duel = fresh_duel(lab, best);
    duel.first_workload = workload;
    duel.workload_count = 1;
    for (size_t pairs = CHECK_RUN_FEWEST_PAIRS;; pairs *= 2) {
        if (!run_until(lab, &duel, pairs))
            return best->failure;
        const struct interval interval = interval_of_blocks(duel.ratios, pairs, 1);
        lab->result->workloads[workload].interval = interval;
        const enum check_run_result result = check_run_judge(duel.ratios, pairs);
        if (lab->for_size || result == CHECK_RUN_PASSES)
            return NULL;
        if (result == CHECK_RUN_SLOWER)
            return string_format("the best candidate is slower on the check run '%s'", command);
        if (pairs == CHECK_RUN_MOST_PAIRS ||
            (pairs >= (size_t)4 * CHECK_RUN_FEWEST_PAIRS && lab->memo.spent > until))
            return string_format(
                "the best candidate may be slower on the check run '%s': %zu pairs "
                "put its speed-up between %.3f and %.3f",
                command, pairs, interval.low, interval.high);
    }
}

/* The check runs, and the build alone as users will run it. Returns an objection, or NULL. */
static const char *check_on_the_side(struct lab *lab, struct build *best)
{
    struct tune_result *const result = lab->result;
    const size_t pairs = side_pairs(lab);
    const char *objection = NULL;
    for (size_t i = lab->request->runs.count; i < lab->workloads.count; i++) {
        const char *const refusal = time_check_run(lab, best, i);
        objection = refusal ? refusal : objection;
    }
    struct duel alone = fresh_duel(lab, best);
    alone.alone = true;
    if (!lab->workloads.method.paired || !run_until(lab, &alone, pairs))
        return objection;
    result->alone = interval_of_blocks(alone.ratios, pairs, 1);
    return !lab->for_size && result->alone.high < least_alone
               ? "the best candidate is slower when it runs alone"
               : objection;
}

static void report_workloads(const struct lab *lab, const struct duel *duel, size_t blocks)
{
    double *const ratios = arena_alloc(duel->count, sizeof *ratios);
    for (size_t i = 0; i < duel->workload_count; i++) {
        for (size_t pair = 0; pair < duel->count; pair++)
            ratios[pair] = duel->parts[pair * duel->workload_count + i];
        lab->result->workloads[i].interval =
            interval_of_blocks(ratios, blocks, duel->count / blocks);
    }
}

const char *verdict_reach(struct lab *lab, struct build *best)
{
    struct tune_result *const result = lab->result;
    const struct build *const plain = lab->builds[0];
    if (hash_equal(best->code, plain->code))
        return lab->for_size ? "no candidate is smaller than the plain build"
                             : "no candidate is faster than the plain build";

    /* The number of pairs is fixed before the first, so that luck cannot choose when to stop. */
    const double spare = lab->budget - lab->memo.spent - lab->whole_cost - side_cost(lab);
    const size_t pairs =
        (size_t)fmax(FEWEST_PAIRS, fmin(2 * pairs_wanted(lab), spare / lab->pair_cost));
    const size_t per_block = pairs < 5 * PAIRS_PER_BLOCK
                                 ? 2
                                 : PAIRS_PER_BLOCK * (1 + pairs / (PAIRS_PER_BLOCK * MOST_BLOCKS));
    const size_t blocks = pairs / per_block;
    struct duel duel = fresh_duel(lab, best);
    run_until(lab, &duel, blocks / 2 * per_block);
    const char *const objection = check_on_the_side(lab, best);
    const bool sound = run_until(lab, &duel, blocks * per_block);
    findings_add_trial(lab, &duel);
    if (!sound)
        return string_format("the best candidate failed in the end: %s",
                             best->failure ? best->failure : "");

    result->interval = interval_of_blocks(duel.ratios, blocks, per_block);
    result->verdict_pairs = duel.count;
    result->size_ratio = (double)best->size / (double)plain->size;
    report_workloads(lab, &duel, blocks);
    if (objection)
        return objection;
    if (result->size_ratio > lab->request->most_size)
        return "the best candidate grows the code past --max-growth";
    if (lab->for_size)
        return best->size < plain->size ? NULL : "no candidate is smaller than the plain build";
    return result->interval.low > 1 ? NULL
                                    : "the best candidate is not clearly faster on fresh runs";
}
