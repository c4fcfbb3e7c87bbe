#include "measure/timed_pair.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/process/worker.h"
#include "measure/run/executor.h"

#include <math.h>

static struct hash key_of(const struct pair_request *request)
{
    struct hash key = request->sides[0]->key;
    hash_add(&key, request->sides[1]->key);
    hash_add_number(&key, 4 * request->workload + 2 * (size_t)request->sampled + request->alone);
    return key;
}

/* Writes a run for the checkpoint: its time, its score, the weight of a sample, their number, and
 * then the index and the count of each function that has any. */
static void pack_run(const struct engine *engine, const char *snapshot, const struct run *run,
                     double weight, struct text *out)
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
    pack_float(out, (float)run->score.value);
    pack_float(out, (float)weight);
    pack_number(out, samples->count, 4);
    pack_number(out, sampled, 4);
    for (size_t i = 0; i < engine->program.function_count; i++) {
        if (counts[i] > 0) {
            pack_number(out, i, 4);
            pack_number(out, counts[i], 4);
        }
    }
}

static struct pair_side unpack_run(const struct engine *engine, struct unpacker *in, double weight,
                                   double *samples)
{
    struct pair_side side = {.seconds = unpack_float(in)};
    side.score = unpack_float(in);
    weight *= unpack_float(in);
    side.sample_total = weight * (double)unpack_number(in, 4);
    for (size_t left = unpack_count(in, 8); left > 0; left--) {
        const size_t function = (size_t)unpack_number(in, 4);
        const double count = (double)unpack_number(in, 4);
        if (function < engine->program.function_count)
            samples[function] += weight * count;
    }
    return side;
}

static bool run_both(const struct engine *engine, const struct pair_request *request,
                     struct run runs[2])
{
    const struct workloads *const workloads = &engine->workloads;
    const char *const snapshots[2] = {request->sides[0]->snapshot, request->sides[1]->snapshot};
    const enum sampling sampling = request->sampled ? workloads->method.sampling : SAMPLING_NONE;
    if (!request->alone)
        return workload_run_both(workloads, request->workload, snapshots, request->first, sampling,
                                 runs);
    /* Threads can save CPU time and still finish later. */
    const bool by_wall_clock =
        workloads->threaded && !workloads->method.served && !engine->request->clock;
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t side = request->first ^ turn;
        if (!workload_run(workloads, request->workload, snapshots[side], sampling, &runs[side]))
            return false;
        if (by_wall_clock)
            runs[side].seconds = fmax(1e-6, runs[side].side.child.wall_seconds);
    }
    return true;
}

/* A benchmark that runs for a fixed time does more work when it is faster. Returns the weight of
 * the challenger's samples. */
static double scale_to_same_work(const struct engine *engine, struct run runs[2])
{
    if (runs[0].score.count == 0 || runs[1].failure)
        return 1;
    const struct metric *const metric = &engine->request->metric;
    const double cost =
        metric_cost(metric, runs[1].score.value) / metric_cost(metric, runs[0].score.value);
    runs[1].seconds = cost * runs[0].seconds;
    return cost * ((double)runs[0].side.samples.count + 1) /
           ((double)runs[1].side.samples.count + 1);
}

/* Writes for the checkpoint the challenger's outcome and failure, the duration, and both runs. */
static bool measure(struct engine *engine, const struct pair_request *request, struct text *out)
{
    struct run runs[2];
    if (!engine_fetch(engine, request->sides[0]) || !engine_fetch(engine, request->sides[1]))
        return false;
    const double started = executor.now();
    if (!run_both(engine, request, runs))
        return false;
    /* A stalled machine makes both sides look hung. */
    if (runs[0].side.child.timed_out && !run_both(engine, request, runs))
        return false;
    const char *const command = engine->workloads.items[request->workload].command;
    if (runs[0].failure)
        return error_set(
            "'%s' worked before, and now fails on the same build: %s. Its results must not vary%s",
            command, runs[0].failure,
            runs[0].wrong && engine->request->project && !engine->request->check &&
                    !engine->workloads.method.scored
                ? "; if they do, give --check CMD"
                : "");
    const char *outcome = runs[1].wrong ? "wrong_output" : "failed";
    if (runs[1].side.child.timed_out)
        outcome = "timed_out";
    pack_string(out, runs[1].failure ? outcome : "ok");
    pack_string(out, runs[1].failure ? string_format("'%s': %s", command, runs[1].failure) : "");
    pack_float(out, (float)(executor.now() - started));
    const double weight = scale_to_same_work(engine, runs);
    for (size_t side = 0; side < 2; side++)
        pack_run(engine, request->sides[side]->snapshot, &runs[side], side == 1 ? weight : 1, out);
    return true;
}

/* The results of timed_pairs_overlap() are each a key, a length and what measure() wrote. */
static bool take_overlapped(struct engine *engine, struct hash key, struct text *out)
{
    struct unpacker *const in = &engine->overlapped;
    const bool found = hash_equal(unpack_hash(in), key);
    const size_t length = unpack_count(in, 1);
    const void *const bytes = unpack_bytes(in, length);
    if (!found || in->failed) {
        *in = (struct unpacker){0};
        return false;
    }
    text_append(out, bytes, length);
    return true;
}

bool timed_pair_get(struct engine *engine, const struct pair_request *request, double weight,
                    double *const samples[2], struct pair_result *result)
{
    const struct hash key = key_of(request);
    struct unpacker in;
    if (!checkpoint_lookup(&engine->checkpoint, key, &in)) {
        const uint64_t mark = arena_mark();
        struct text text = {0};
        engine_tick(engine);
        const bool done =
            (take_overlapped(engine, key, &text) || measure(engine, request, &text)) &&
            checkpoint_store(&engine->checkpoint, key, &text, &in);
        arena_release(mark);
        if (!done)
            return engine_stop(engine);
    }
    const char *const outcome = unpack_string(&in);
    const char *const failure = unpack_string(&in);
    if (*failure) {
        *result =
            (struct pair_result){.outcome = string_copy(outcome), .failure = string_copy(failure)};
        return true;
    }
    *result = (struct pair_result){.outcome = "ok", .duration = unpack_float(&in)};
    for (size_t side = 0; side < 2; side++)
        result->sides[side] = unpack_run(engine, &in, weight, samples[side]);
    return true;
}

/* A pair that cannot be run is left to the parent, which then has the cause to report. */
static _Noreturn void run_in_worker(struct engine *engine, const struct pair_request *requests,
                                    size_t count, const struct worker *worker)
{
    struct text results = {0};
    for (size_t i = 0; i < count; i++) {
        struct text result = {0};
        if (!measure(engine, &requests[i], &result))
            break;
        pack_hash(&results, key_of(&requests[i]));
        pack_number(&results, result.length, 4);
        text_append(&results, result.data, result.length);
    }
    worker_reply(worker, results.data, results.length);
}

struct build *timed_pairs_overlap(struct engine *engine, const struct pair_request *requests,
                                  size_t count, const struct variant *variant)
{
    bool needed = count > 0 && !checkpoint_has(&engine->checkpoint, key_of(&requests[0]));
    /* This also keeps the build from dropping their snapshots. */
    for (size_t i = 0; needed && i < count; i++)
        needed = engine_fetch(engine, requests[i].sides[0]) &&
                 engine_fetch(engine, requests[i].sides[1]);
    struct worker worker;
    if (!needed || !worker_start(&worker))
        return engine_build(engine, variant);
    if (worker.pid == 0)
        run_in_worker(engine, requests, count, &worker);
    engine->artifacts.copies += 2 * count;
    struct build *const build = engine_build(engine, variant);
    struct text results = {0};
    worker_wait(&worker, &results);
    engine->overlapped = (struct unpacker){results.data, results.length, false};
    return build;
}
