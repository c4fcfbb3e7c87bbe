#include "measure/ab_test.h"

#include "base/arena.h"
#include "measure/timed_pair.h"

#include <math.h>
#include <string.h>

struct ab_test ab_test_start(const struct engine *engine, struct build *reference,
                             struct build *challenger)
{
    struct ab_test ab_test = {
        .sides = {reference, challenger},
        .workload_count = engine->request->runs.count,
        .sampled = true,
        .sample_moments =
            arena_alloc(engine->program.function_count, sizeof(struct sample_moments)),
        .outcome = challenger->failure ? "failed" : "ok",
    };
    for (size_t side = 0; side < 2; side++) {
        ab_test.sum.samples[side] = arena_alloc(engine->program.function_count, sizeof(double));
        ab_test.last.samples[side] = arena_alloc(engine->program.function_count, sizeof(double));
    }
    return ab_test;
}

static struct pair_request request_for(const struct engine *engine, const struct ab_test *ab_test,
                                       size_t workload)
{
    const size_t first = (ab_test->count + engine->counts.builds * ab_test->sampled) % 2;
    return (struct pair_request){
        {ab_test->sides[0], ab_test->sides[1]}, workload, first, ab_test->sampled, ab_test->alone};
}

/* In a search, a short workload counts as much as a long one. */
static double weight_of(const struct engine *engine, const struct ab_test *ab_test, size_t workload)
{
    const struct workload *const all = engine->workloads.items;
    double sum = 0;
    for (size_t i = 0; i < ab_test->workload_count; i++)
        sum += all[ab_test->first_workload + i].seconds;
    return sum / (double)ab_test->workload_count / all[workload].seconds;
}

/* Adds the run's duration to `duration`. */
static bool run_workload(struct engine *engine, struct ab_test *ab_test, size_t workload,
                         double *duration)
{
    const struct pair_request request = request_for(engine, ab_test, workload);
    struct pair_result result;
    if (!timed_pair_get(engine, &request, weight_of(engine, ab_test, workload),
                        ab_test->last.samples, &result))
        return false;
    if (result.failure) {
        ab_test->outcome = result.outcome;
        ab_test->sides[1]->failure = result.failure;
        engine->counts.failures++;
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        ab_test->last.seconds[side] += result.sides[side].seconds;
        ab_test->last.sample_total[side] += result.sides[side].sample_total;
    }
    *ARENA_PUSH(ab_test->parts, ab_test->part_count) = (struct ab_part){
        log(result.sides[0].seconds / result.sides[1].seconds), result.sides[0].score};
    *duration += result.duration;
    return true;
}

/* A verdict is on the sum of the times. Scores cannot be added. */
static double last_gain(const struct engine *engine, const struct ab_test *ab_test)
{
    if (!ab_test->sampled && !engine->workloads.method.scored)
        return log(ab_test->last.seconds[0] / ab_test->last.seconds[1]);
    double sum = 0;
    for (size_t i = 1; i <= ab_test->workload_count; i++)
        sum += ab_test->parts[ab_test->part_count - i].gain;
    return sum / (double)ab_test->workload_count;
}

/* Two pairs of one test differ only by noise. The change is capped, so that one outlier does not
 * count for much. */
static void learn_noise(struct engine *engine, const struct ab_test *ab_test)
{
    const double difference =
        ab_test->ratios[ab_test->count - 1] - ab_test->ratios[ab_test->count - 2];
    engine->noise += (fmin(difference * difference / 2, 9 * engine->noise) - engine->noise) / 8;
}

bool ab_test_run_pair(struct engine *engine, struct ab_test *ab_test)
{
    const size_t functions = engine->program.function_count;
    struct run_totals *const last = &ab_test->last;
    for (size_t side = 0; side < 2; side++) {
        last->seconds[side] = last->sample_total[side] = 0;
        memset(last->samples[side], 0, functions * sizeof(double));
    }
    double duration = 0;
    for (size_t i = 0; i < ab_test->workload_count; i++)
        if (engine_has_stopped(engine) || ab_test->sides[1]->failure ||
            !run_workload(engine, ab_test, ab_test->first_workload + i, &duration))
            return false;
    for (size_t side = 0; side < 2; side++) {
        ab_test->sum.seconds[side] += last->seconds[side];
        ab_test->sum.sample_total[side] += last->sample_total[side];
        ab_test->sides[side]->sample_total += last->sample_total[side];
        for (size_t i = 0; i < functions; i++) {
            ab_test->sum.samples[side][i] += last->samples[side][i];
            ab_test->sides[side]->samples[i] += last->samples[side][i];
            ab_test->sample_moments[i].squares[side] += (float)pow(last->samples[side][i], 2);
        }
    }
    for (size_t i = 0; i < functions; i++)
        ab_test->sample_moments[i].products += (float)(last->samples[0][i] * last->samples[1][i]);
    const double gain = last_gain(engine, ab_test);
    *ARENA_PUSH(ab_test->ratios, ab_test->count) = gain;
    if (ab_test->count > 1 && ab_test->sampled && !ab_test->alone)
        learn_noise(engine, ab_test);
    if (ab_test->sampled)
        engine->pair_cost += (fmin(duration, 2 * engine->pair_cost) - engine->pair_cost) / 16;
    engine->counts.pairs++;
    return true;
}

struct build *ab_tests_overlap(struct engine *engine, struct ab_test *const *ab_tests, size_t count,
                               const struct variant *variant)
{
    struct pair_request *requests = NULL;
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < ab_tests[i]->workload_count; j++)
            *ARENA_PUSH(requests, pairs) =
                request_for(engine, ab_tests[i], ab_tests[i]->first_workload + j);
    return timed_pairs_overlap(engine, requests, pairs, variant);
}

struct interval ab_test_workload_interval(const struct ab_test *ab_test, size_t workload,
                                          size_t blocks)
{
    double *const gains = arena_alloc(ab_test->count, sizeof *gains);
    for (size_t pair = 0; pair < ab_test->count; pair++)
        gains[pair] = ab_test->parts[pair * ab_test->workload_count + workload].gain;
    return interval_of_blocks(gains, blocks, ab_test->count / blocks);
}

double ab_test_reference_score(const struct ab_test *ab_test, size_t workload)
{
    double sum = 0;
    for (size_t pair = 0; pair < ab_test->count; pair++)
        sum += log(ab_test->parts[pair * ab_test->workload_count + workload].score);
    return exp(sum / (double)ab_test->count);
}

double ab_test_gain(const struct ab_test *ab_test)
{
    return ab_test->count > 0 ? trimmed_mean(ab_test->ratios, ab_test->count) : 0;
}

/* A few pairs say little about their own spread, so the engine's estimate of the noise counts as
 * three more pairs. */
double ab_test_variance(const struct engine *engine, const struct ab_test *ab_test)
{
    const double gain = ab_test_gain(ab_test);
    double squares = 3 * engine->noise;
    for (size_t i = 0; i < ab_test->count; i++)
        squares += (ab_test->ratios[i] - gain) * (ab_test->ratios[i] - gain);
    return squares / (double)(ab_test->count + 2) / fmax(1, (double)ab_test->count);
}

/* The variance of a ratio of sums comes from the pairs' spread, and is at least that of counting.
 */
struct interval ab_test_function_interval(const struct ab_test *ab_test, size_t function)
{
    if (ab_test->count < 2)
        return (struct interval){0};
    const struct sample_moments *const sums = &ab_test->sample_moments[function];
    const double before = ab_test->sum.samples[0][function] + 1;
    const double after = ab_test->sum.samples[1][function] + 1;
    const double spread = sums->squares[0] / (before * before) +
                          sums->squares[1] / (after * after) -
                          2 * sums->products / (before * after);
    const double pairs = (double)ab_test->count;
    const struct interval seen = interval_estimated(
        log(before / after), fmax(0, spread) * pairs / (pairs - 1), ab_test->count);
    const struct interval counted = interval_around(log(before / after), 1 / before + 1 / after);
    return seen.low < counted.low ? seen : counted;
}
