#include "measure/ab_test.h"

#include "base/arena.h"
#include "base/error.h"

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

/* Writes a run for the checkpoint: its time, its number of samples, and then the index and the
 * count of each function that has any. */
static void pack_run(const struct engine *engine, const char *snapshot, const struct run *run,
                     struct text *out)
{
    const struct samples *const samples = &run->side.samples;
    uint32_t *const counts = arena_alloc(engine->program.function_count, sizeof *counts);
    size_t sampled = 0;
    for (size_t file = 0; samples->count > 0 && file < engine->artifacts.linked; file++) {
        struct object object;
        if (!engine->used[file] || !object_read_path(snapshot_file(snapshot, file), false, &object))
            continue;
        const char *const path =
            run->executable ? run->executable : engine->artifacts.paths.items[file];
        for (const struct sample *it = samples->items; it < samples->items + samples->count; it++) {
            const struct object_symbol *const symbol =
                string_equal(it->file, path) ? object_symbol_at(&object, it->offset) : NULL;
            const size_t function =
                symbol ? program_find_symbol(&engine->program, symbol) : SIZE_MAX;
            if (function != SIZE_MAX)
                sampled += counts[function]++ == 0;
        }
    }
    pack_float(out, (float)run->seconds);
    pack_number(out, samples->count, 4);
    pack_number(out, sampled, 4);
    for (size_t i = 0; i < engine->program.function_count; i++) {
        if (counts[i] > 0) {
            pack_number(out, i, 4);
            pack_number(out, counts[i], 4);
        }
    }
}

static double unpack_run(const struct engine *engine, struct unpacker *in,
                         struct run_totals *totals, size_t side)
{
    const double seconds = unpack_float(in);
    totals->seconds[side] += seconds;
    totals->sample_total[side] += (double)unpack_number(in, 4);
    for (size_t left = unpack_count(in, 8); left > 0; left--) {
        const size_t function = (size_t)unpack_number(in, 4);
        const double count = (double)unpack_number(in, 4);
        if (function < engine->program.function_count)
            totals->samples[side][function] += count;
    }
    return seconds;
}

static bool run_both(struct engine *engine, const struct ab_test *ab_test, size_t workload,
                     struct run runs[2])
{
    const char *const snapshots[2] = {ab_test->sides[0]->snapshot, ab_test->sides[1]->snapshot};
    const enum sampling sampling =
        ab_test->sampled ? engine->workloads.method.sampling : SAMPLING_NONE;
    const size_t first = (ab_test->count + engine->counts.builds * ab_test->sampled) % 2;
    if (ab_test->alone)
        return workload_run(&engine->workloads, workload, snapshots[first], sampling,
                            &runs[first]) &&
               workload_run(&engine->workloads, workload, snapshots[first ^ 1], sampling,
                            &runs[first ^ 1]);
    return workload_run_both(&engine->workloads, workload, snapshots, first, sampling, runs);
}

/* Runs a pair, and writes for the checkpoint the challenger's outcome and failure, and both runs.
 */
static bool measure(struct engine *engine, const struct ab_test *ab_test, size_t workload,
                    struct text *out)
{
    struct run runs[2];
    if (!engine_fetch(engine, ab_test->sides[0]) || !engine_fetch(engine, ab_test->sides[1]) ||
        !run_both(engine, ab_test, workload, runs))
        return false;
    /* A stalled machine makes both sides look hung. */
    if (runs[0].side.child.timed_out && !run_both(engine, ab_test, workload, runs))
        return false;
    const char *const command = engine->workloads.items[workload].command;
    if (runs[0].failure)
        return error_set(
            "'%s' worked before, and now fails on the same build: %s. Its results must not vary%s",
            command, runs[0].failure,
            runs[0].wrong && engine->request->project && !engine->request->check
                ? "; if they do, give --check CMD"
                : "");
    const char *outcome = runs[1].wrong ? "wrong_output" : "failed";
    if (runs[1].side.child.timed_out)
        outcome = "timed_out";
    pack_string(out, runs[1].failure ? outcome : "ok");
    pack_string(out, runs[1].failure ? string_format("'%s': %s", command, runs[1].failure) : "");
    for (size_t side = 0; side < 2; side++)
        pack_run(engine, ab_test->sides[side]->snapshot, &runs[side], out);
    return true;
}

static bool run_workload(struct engine *engine, struct ab_test *ab_test, size_t workload)
{
    struct hash key = ab_test->sides[0]->key;
    hash_add(&key, ab_test->sides[1]->key);
    hash_add_number(&key, 4 * workload + 2 * (size_t)ab_test->sampled + ab_test->alone);
    struct unpacker result;
    if (!checkpoint_lookup(&engine->checkpoint, key, &result)) {
        const uint64_t mark = arena_mark();
        struct text text = {0};
        engine_tick(engine);
        const bool done = measure(engine, ab_test, workload, &text) &&
                          checkpoint_store(&engine->checkpoint, key, &text, &result);
        arena_release(mark);
        if (!done)
            return engine_stop(engine);
    }
    const char *const outcome = unpack_string(&result);
    const char *const failure = unpack_string(&result);
    if (*failure) {
        ab_test->outcome = string_copy(outcome);
        ab_test->sides[1]->failure = string_copy(failure);
        engine->counts.failures++;
        return false;
    }
    const double before = unpack_run(engine, &result, &ab_test->last, 0);
    const double after = unpack_run(engine, &result, &ab_test->last, 1);
    *ARENA_PUSH(ab_test->parts, ab_test->part_count) = log(before / after);
    return true;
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
    const double started = engine->checkpoint.spent;
    for (size_t i = 0; i < ab_test->workload_count; i++)
        if (engine_has_stopped(engine) || ab_test->sides[1]->failure ||
            !run_workload(engine, ab_test, ab_test->first_workload + i))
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
    *ARENA_PUSH(ab_test->ratios, ab_test->count) = log(last->seconds[0] / last->seconds[1]);
    if (ab_test->count > 1 && ab_test->sampled)
        learn_noise(engine, ab_test);
    if (ab_test->sampled)
        engine->pair_cost +=
            (fmin(engine->checkpoint.spent - started, 2 * engine->pair_cost) - engine->pair_cost) /
            16;
    engine->counts.pairs++;
    return true;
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
