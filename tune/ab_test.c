#include "tune/ab_test.h"

#include "base/arena.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

struct duel duel_start(const struct lab *lab, struct build *reference, struct build *challenger)
{
    struct duel duel = {
        .sides = {reference, challenger},
        .workload_count = lab->request->runs.count,
        .sampled = true,
        .moments = arena_alloc(lab->program.function_count, sizeof(struct moments)),
        .outcome = challenger->failure ? "failed" : "ok",
    };
    for (size_t side = 0; side < 2; side++) {
        duel.sum.samples[side] = arena_alloc(lab->program.function_count, sizeof(double));
        duel.last.samples[side] = arena_alloc(lab->program.function_count, sizeof(double));
    }
    return duel;
}

/* The time and the number of samples, then each function that has any, with its count. */
static void pack_run(const struct lab *lab, const char *snapshot, const struct run *run,
                     struct text *out)
{
    const struct samples *const samples = &run->side.samples;
    uint32_t *const counts = arena_alloc(lab->program.function_count, sizeof *counts);
    size_t sampled = 0;
    for (size_t file = 0; samples->count > 0 && file < lab->products.linked; file++) {
        struct object object;
        if (!lab->used[file] || !object_read_path(snapshot_file(snapshot, file), false, &object))
            continue;
        for (const struct sample *it = samples->items; it < samples->items + samples->count; it++) {
            const struct object_symbol *const symbol =
                string_equal(it->file, lab->products.paths.items[file])
                    ? object_symbol_at(&object, it->offset)
                    : NULL;
            const size_t function = symbol ? program_find(&lab->program, symbol->origin) : SIZE_MAX;
            if (function != SIZE_MAX)
                sampled += counts[function]++ == 0;
        }
    }
    pack_float(out, (float)run->seconds);
    pack_number(out, samples->count, 4);
    pack_number(out, sampled, 4);
    for (size_t i = 0; i < lab->program.function_count; i++) {
        if (counts[i] > 0) {
            pack_number(out, i, 4);
            pack_number(out, counts[i], 4);
        }
    }
}

static double unpack_run(const struct lab *lab, struct unpacker *in, struct tally *tally,
                         size_t side)
{
    const double seconds = unpack_float(in);
    tally->seconds[side] += seconds;
    tally->sample_total[side] += (double)unpack_number(in, 4);
    for (size_t left = unpack_count(in, 8); left > 0; left--) {
        const size_t function = (size_t)unpack_number(in, 4);
        const double count = (double)unpack_number(in, 4);
        if (function < lab->program.function_count)
            tally->samples[side][function] += count;
    }
    return seconds;
}

static bool run_both(struct lab *lab, const struct duel *duel, size_t workload, struct run runs[2])
{
    const char *const snapshots[2] = {duel->sides[0]->snapshot, duel->sides[1]->snapshot};
    const enum sampling sampling = duel->sampled ? lab->workloads.method.sampling : SAMPLING_NONE;
    const size_t first = (duel->count + lab->build_count * duel->sampled) % 2;
    if (duel->alone)
        return workload_run(&lab->workloads, workload, snapshots[first], sampling, &runs[first]) &&
               workload_run(&lab->workloads, workload, snapshots[first ^ 1], sampling,
                            &runs[first ^ 1]);
    return workload_run_both(&lab->workloads, workload, snapshots, first, sampling, runs);
}

/* The challenger's outcome and failure, then both runs. */
static bool measure(struct lab *lab, const struct duel *duel, size_t workload, struct text *out)
{
    struct run runs[2];
    if (!lab_fetch(lab, duel->sides[0]) || !lab_fetch(lab, duel->sides[1]) ||
        !run_both(lab, duel, workload, runs))
        return false;
    /* A stalled machine makes both sides look hung. */
    if (runs[0].side.child.timed_out && !run_both(lab, duel, workload, runs))
        return false;
    const char *const command = lab->workloads.items[workload].command;
    if (runs[0].failure)
        return error_set(
            "'%s' worked before, and now fails on the same build: %s. Its results must not vary%s",
            command, runs[0].failure,
            runs[0].wrong && !lab->request->check ? "; if they do, give --check CMD" : "");
    const char *outcome = runs[1].wrong ? "wrong_output" : "failed";
    if (runs[1].side.child.timed_out)
        outcome = "timed_out";
    pack_string(out, runs[1].failure ? outcome : "ok");
    pack_string(out, runs[1].failure ? string_format("'%s': %s", command, runs[1].failure) : "");
    for (size_t side = 0; side < 2; side++)
        pack_run(lab, duel->sides[side]->snapshot, &runs[side], out);
    return true;
}

static bool run_workload(struct lab *lab, struct duel *duel, size_t workload)
{
    struct hash question = duel->sides[0]->key;
    hash_add(&question, duel->sides[1]->key);
    hash_add_number(&question, 4 * workload + 2 * (size_t)duel->sampled + duel->alone);
    struct unpacker answer;
    if (!memo_recall(&lab->memo, question, &answer)) {
        const uint64_t mark = arena_mark();
        struct text text = {0};
        lab_show_progress(lab);
        const bool done =
            measure(lab, duel, workload, &text) && memo_note(&lab->memo, question, &text, &answer);
        arena_release(mark);
        if (!done)
            return lab_stop(lab);
    }
    const char *const outcome = unpack_string(&answer);
    const char *const failure = unpack_string(&answer);
    if (*failure) {
        duel->outcome = string_copy(outcome);
        duel->sides[1]->failure = string_copy(failure);
        lab->result->failures++;
        return false;
    }
    const double before = unpack_run(lab, &answer, &duel->last, 0);
    const double after = unpack_run(lab, &answer, &duel->last, 1);
    *ARENA_PUSH(duel->parts, duel->part_count) = log(before / after);
    return true;
}

/* Two pairs of one duel differ only by noise. One wild pair must not count for much. */
static void learn_noise(struct lab *lab, const struct duel *duel)
{
    const double difference = duel->ratios[duel->count - 1] - duel->ratios[duel->count - 2];
    lab->noise += (fmin(difference * difference / 2, 9 * lab->noise) - lab->noise) / 8;
}

bool duel_run_pair(struct lab *lab, struct duel *duel)
{
    const size_t functions = lab->program.function_count;
    struct tally *const last = &duel->last;
    for (size_t side = 0; side < 2; side++) {
        last->seconds[side] = last->sample_total[side] = 0;
        memset(last->samples[side], 0, functions * sizeof(double));
    }
    const double started = lab->memo.spent;
    for (size_t i = 0; i < duel->workload_count; i++)
        if (lab_has_stopped(lab) || duel->sides[1]->failure ||
            !run_workload(lab, duel, duel->first_workload + i))
            return false;
    for (size_t side = 0; side < 2; side++) {
        duel->sum.seconds[side] += last->seconds[side];
        duel->sum.sample_total[side] += last->sample_total[side];
        duel->sides[side]->sample_total += last->sample_total[side];
        for (size_t i = 0; i < functions; i++) {
            duel->sum.samples[side][i] += last->samples[side][i];
            duel->sides[side]->samples[i] += last->samples[side][i];
            duel->moments[i].squares[side] += (float)pow(last->samples[side][i], 2);
        }
    }
    for (size_t i = 0; i < functions; i++)
        duel->moments[i].products += (float)(last->samples[0][i] * last->samples[1][i]);
    *ARENA_PUSH(duel->ratios, duel->count) = log(last->seconds[0] / last->seconds[1]);
    if (duel->count > 1 && duel->sampled)
        learn_noise(lab, duel);
    if (duel->sampled)
        lab->pair_cost +=
            (fmin(lab->memo.spent - started, 2 * lab->pair_cost) - lab->pair_cost) / 16;
    lab->result->pairs++;
    return true;
}

double duel_gain(const struct duel *duel)
{
    return duel->count > 0 ? trimmed_mean(duel->ratios, duel->count) : 0;
}

/* A few pairs say little of their own spread, so the lab's counts as three more. */
double duel_variance(const struct lab *lab, const struct duel *duel)
{
    const double gain = duel_gain(duel);
    double squares = 3 * lab->noise;
    for (size_t i = 0; i < duel->count; i++)
        squares += (duel->ratios[i] - gain) * (duel->ratios[i] - gain);
    return squares / (double)(duel->count + 2) / fmax(1, (double)duel->count);
}

/* The variance of a ratio of sums comes from the pairs' spread, and is at least that of counting.
 */
struct interval duel_function_interval(const struct duel *duel, size_t function)
{
    if (duel->count < 2)
        return (struct interval){0};
    const struct moments *const sums = &duel->moments[function];
    const double before = duel->sum.samples[0][function] + 1;
    const double after = duel->sum.samples[1][function] + 1;
    const double spread = sums->squares[0] / (before * before) +
                          sums->squares[1] / (after * after) -
                          2 * sums->products / (before * after);
    const double pairs = (double)duel->count;
    const struct interval seen =
        interval_estimated(log(before / after), fmax(0, spread) * pairs / (pairs - 1), duel->count);
    const struct interval counted = interval_around(log(before / after), 1 / before + 1 / after);
    return seen.low < counted.low ? seen : counted;
}
