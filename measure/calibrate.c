#include "measure/calibrate.h"

#include "base/arena.h"
#include "base/files/path.h"
#include "measure/choose_method.h"
#include "measure/run/executor.h"
#include "measure/run/network_namespace.h"
#include "measure/workspace/tree_files.h"

#include <math.h>
#include <unistd.h>

/* Below this, starting the shell and the program is most of what would be timed. */
static const double shortest_seconds = 0.015;

/* Sums over the second runs of the workloads that are timed. */
struct totals {
    double seconds, own_seconds;
    bool waits;
};

static const char *explain_failure(const struct workloads *workloads, const char *command,
                                   const struct run *run, bool again)
{
    if (run->side.server && run->side.server->failure)
        return string_format("with '%s' on the plain build, %s", workloads->request->serve,
                             run->failure);
    if (run->side.child.timed_out && !again)
        return string_format("the workload '%s' does not end on the plain build: %s. Give it less "
                             "work, or give a larger --budget. A server goes in --serve",
                             command, run->failure);
    if (!run->wrong)
        return string_format("the workload '%s' fails on the plain build%s: %s; it must exit with "
                             "0, from this folder and with no input, each time",
                             command, again ? " when it is run again" : "", run->failure);
    if (string_after(run->failure, "the check failed"))
        return string_format(
            "on the plain build, for '%s', %s; make the check exit with 0 on a right result",
            command, run->failure);
    if (!again || run->score.count > 0)
        return string_format("on the plain build, for '%s', %s. The metric must match the same "
                             "results in each run, and each --output must stay the same",
                             command, run->failure);
    return string_format("the output of '%s' varies from run to run of the plain build: %s. Make "
                         "it the same each time, or give --check CMD, which reads the output and "
                         "exits with 0 if it is right. If it prints a score or its own timings, "
                         "give --metric REGEX with --higher or --lower",
                         command, run->failure);
}

static const char *explain_missing_metric(const struct metric *metric, const char *command,
                                          struct run *run)
{
    enum { QUOTED_BYTES = 300 };
    struct text *const output = &run->side.child.output[run->side.child.output[0].length == 0];
    const char *const end =
        text_string(output) + (output->length > QUOTED_BYTES ? output->length - QUOTED_BYTES : 0);
    return string_format(
        "%s in what '%s' prints, which ends: %s. Give --metric a regular expression "
        "whose first group matches the number",
        metric->pattern ? string_format("'%s' matches nothing", metric->pattern)
                        : "there are no results of Google Benchmark",
        command, string_trim(string_copy(end)));
}

/* A server's start and end are part of what a run costs. */
static bool run_alone(const struct workloads *workloads, size_t index, enum sampling sampling,
                      struct run *run, double *seconds)
{
    const double started = executor.now();
    const bool done = workload_run(workloads, index, NULL, sampling, run);
    *seconds = workloads->method.served ? executor.now() - started : run->side.child.wall_seconds;
    return done;
}

/* Leaves the workload's `written` NULL if there is an obstacle. */
static bool first_run(const struct calibration *calibration, size_t index)
{
    struct workloads *const workloads = calibration->workloads;
    const struct measure_request *const request = workloads->request;
    struct workload *const workload = &workloads->items[index];
    const bool timed = index < request->runs.count;
    struct run run;
    double seconds;
    if (!run_alone(workloads, index, SAMPLING_NONE, &run, &seconds))
        return false;
    const bool by_server = run.side.server && run.side.server->failure;
    workloads->first_run_failed |=
        run.failure && !run.wrong && !run.side.child.timed_out && !by_server;
    workloads->server_has_run |= !by_server;
    const char *obstacle =
        run.failure ? explain_failure(workloads, workload->command, &run, false) : NULL;
    if (!obstacle && timed && request->needs_metric && run.score.count == 0)
        obstacle = explain_missing_metric(&request->metric, workload->command, &run);
    if (obstacle) {
        if (!strings_contain(calibration->obstacles, obstacle))
            strings_add(calibration->obstacles, obstacle);
        return true;
    }
    *workload = (struct workload){
        workload->command, run.printed, run.written, seconds, side_measured(&run.side)->cpu_seconds,
        run.score};
    workloads->method.scored |= timed && run.score.count > 0;
    workloads->threaded |= timed && run_is_parallel(side_measured(&run.side));
    return true;
}

/* Once a server has shown that its port is free, it is given a network of its own. No earlier run
 * can then hold the port, and two servers can run at once. */
static bool try_private_network(struct workloads *workloads, size_t index)
{
    const int network = network_make_private();
    if (!network)
        return true;
    close(network);
    workloads->method.private_network = true;
    struct run run;
    if (!workload_run(workloads, index, NULL, SAMPLING_NONE, &run))
        return false;
    workloads->method.private_network = !run.failure || run.wrong;
    return true;
}

static bool first_runs(const struct calibration *calibration)
{
    struct workloads *const workloads = calibration->workloads;
    bool done = true;
    for (size_t i = 0; done && i < workloads->count; i++) {
        done = first_run(calibration, i);
        if (done && i == 0 && workloads->method.served && workloads->items[0].written)
            done = try_private_network(workloads, 0);
    }
    return done;
}

static void check_outputs(const struct calibration *calibration)
{
    const struct workloads *const workloads = calibration->workloads;
    for (size_t i = 0; i < workloads->outputs.count; i++) {
        bool may_be_written = false;
        for (const struct workload *it = workloads->items; it < workloads->items + workloads->count;
             it++)
            may_be_written |= !it->written || !hash_equal(it->written[i], (struct hash){0});
        if (!may_be_written)
            strings_add(
                calibration->obstacles,
                string_format("no workload writes '%s'; --output names a file that one does",
                              workloads->outputs.items[i]));
    }
}

/* Marks the artifacts that have samples as used, and returns how many of the samples are in them.
 */
static size_t note_used(const struct calibration *calibration, const struct samples *samples)
{
    const struct artifacts *const artifacts = calibration->workloads->artifacts;
    size_t count = 0;
    for (size_t i = 0; calibration->used && i < artifacts->linked; i++) {
        for (size_t j = 0; j < samples->count; j++) {
            const bool inside = string_equal(samples->items[j].file, artifacts->paths.items[i]);
            calibration->used[i] |= inside;
            count += inside;
        }
    }
    return count;
}

static const char *reason_too_short(const struct workloads *workloads,
                                    const struct workload *workload)
{
    const double seconds = workloads->method.served ? workload->cpu_seconds : workload->seconds;
    if (seconds >= shortest_seconds || workload->score.count > 0)
        return NULL;
    return string_format(
        "the workload '%s' is too short to time: it takes %.1f ms%s. Give it a "
        "larger input, or repeat its work, so that it takes 0.2 s or more",
        workload->command, 1000 * seconds,
        workloads->method.served
            ? sampler_is_allowed()
                  ? " of the server's time"
                  : " of the server's time, without any children that it does not wait for"
            : "");
}

static bool second_run(const struct calibration *calibration, size_t index, struct totals *totals)
{
    struct workloads *const workloads = calibration->workloads;
    struct workload *const workload = &workloads->items[index];
    const bool timed = index < workloads->request->runs.count;
    const bool sampled = timed && workloads->method.sampling == SAMPLING_PERF;
    struct run run;
    double seconds;
    if (!run_alone(workloads, index, sampled ? SAMPLING_PERF : SAMPLING_NONE, &run, &seconds))
        return false;
    if (run.failure) {
        strings_add(calibration->obstacles,
                    explain_failure(workloads, workload->command, &run, true));
        return true;
    }
    const struct child *const child = side_measured(&run.side);
    workload->seconds = fmin(workload->seconds, seconds);
    workload->cpu_seconds = fmin(workload->cpu_seconds, child->cpu_seconds);
    if (!timed)
        return true;
    const char *const too_short =
        calibration->must_be_timed ? reason_too_short(workloads, workload) : NULL;
    if (too_short)
        strings_add(calibration->obstacles, too_short);
    const bool waits = !workloads->method.served && run_mostly_waits(child);
    totals->waits |= waits;
    totals->seconds += waits ? child->wall_seconds : child->cpu_seconds;
    totals->own_seconds +=
        1e-9 * SAMPLER_PERIOD_NS * (double)note_used(calibration, &run.side.samples);
    workloads->threaded |=
        run_is_parallel(child) || run.side.samples.in_threads > run.side.samples.count / 10;
    return true;
}

/* The timer's signals can upset a program, and it cannot be loaded into every one. It sees only
 * first threads, and cannot tell waiting from working. */
static bool try_timer(const struct calibration *calibration, const struct totals *totals)
{
    struct workloads *const workloads = calibration->workloads;
    bool works = !workloads->threaded && !totals->waits && !workloads->method.served;
    size_t seen = 0;
    size_t all = 0;
    for (size_t i = 0; works && i < workloads->request->runs.count; i++) {
        struct run run;
        if (!workload_run(workloads, i, NULL, SAMPLING_TIMER, &run))
            return false;
        works = !run.failure;
        seen += note_used(calibration, &run.side.samples);
        all += run.side.samples.count;
    }
    workloads->method.sampling = works && seen > 0 ? SAMPLING_TIMER : SAMPLING_NONE;
    workloads->own_share = works && seen > 0 ? (double)seen / (double)all : 1;
    return true;
}

static void check_used(const struct calibration *calibration)
{
    const struct workloads *const workloads = calibration->workloads;
    const bool sampled = calibration->must_be_timed && workloads->method.sampling != SAMPLING_NONE;
    bool any = false;
    for (size_t i = 0; i < workloads->artifacts->linked; i++) {
        calibration->used[i] |= !sampled;
        any |= calibration->used[i];
    }
    if (!any)
        strings_add(calibration->obstacles,
                    string_format("the %s spends no time in a program or library that the build "
                                  "made; run the build's own, where it was built, not a copy or an "
                                  "installed one",
                                  workloads->method.served ? "server" : "workload"));
}

bool calibrate(const struct calibration *calibration)
{
    struct workloads *const workloads = calibration->workloads;
    const struct measure_request *const request = workloads->request;
    for (size_t i = 0; i < request->runs.count + request->check_runs.count; i++)
        ARENA_PUSH(workloads->items, workloads->count)->command =
            i < request->runs.count ? request->runs.items[i]
                                    : request->check_runs.items[i - request->runs.count];
    for (size_t i = 0; i < request->outputs.count; i++)
        strings_add(&workloads->outputs, path_absolute(request->outputs.items[i]));
    if (request->executable) {
        /* A request with an executable promises what the runs below would find out. */
        workloads->method = (struct timing_method){.sampling = SAMPLING_PERF_FINE, .paired = true};
        calibration->used[0] = true;
        return first_runs(calibration);
    }
    workloads->method.sampling = sampler_is_allowed() ? SAMPLING_PERF : SAMPLING_TIMER;
    workloads->method.served = request->serve != NULL;

    const struct walk before = walk_tree(workloads->session, workloads->session->top);
    const size_t earlier_obstacles = calibration->obstacles->count;
    struct totals totals = {0};
    bool done = first_runs(calibration);
    for (size_t i = 0; done && i < workloads->count; i++)
        done = !workloads->items[i].written || second_run(calibration, i, &totals);
    if (!done)
        return false;
    const bool all_ran = calibration->obstacles->count == earlier_obstacles;
    check_outputs(calibration);
    if (!calibration->used || !all_ran)
        return true;
    workloads->own_share = fmin(1, totals.own_seconds / totals.seconds);
    if (workloads->method.sampling == SAMPLING_TIMER && !try_timer(calibration, &totals))
        return false;
    check_used(calibration);
    return calibration->obstacles->count > 0 ||
           choose_method(workloads, totals.waits, walk_signature(&before));
}
