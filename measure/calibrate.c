#include "measure/calibrate.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "measure/run/mount_view.h"
#include "measure/run/sampler.h"
#include "measure/workspace/tree_files.h"

#include <math.h>

/* Below this, starting the shell and the program is most of what would be timed. */
static const double shortest_seconds = 0.015;

static bool report_failure(const struct workload *workload, const struct run *run, bool again)
{
    if (again && run->wrong)
        return error_set("the output of '%s' varies from run to run of the plain build: %s. Make "
                         "it the same each time, or give "
                         "--check CMD, which reads the output and exits with 0 if it is right",
                         workload->command, run->failure);
    if (run->wrong)
        return error_set(
            "on the plain build, for '%s', %s; make the check exit with 0 on a right result",
            workload->command, run->failure);
    return error_set("the workload '%s' fails on the plain build%s: %s; it must exit with 0, from "
                     "this folder and with no input, each time",
                     workload->command, again ? " when it is run again" : "", run->failure);
}

static bool first_run(struct workloads *workloads, size_t index)
{
    struct workload *const workload = &workloads->items[index];
    struct run run;
    if (!workload_run(workloads, index, NULL, SAMPLING_NONE, &run))
        return false;
    workloads->first_run_failed = run.failure && !run.wrong && !run.side.child.timed_out;
    if (run.failure)
        return report_failure(workload, &run, false);
    workload->printed = run.printed;
    workload->written = run.written;
    workload->seconds = run.side.child.wall_seconds;
    if (index < workloads->request->runs.count && run_is_parallel(&run.side.child))
        workloads->threaded = true;
    return true;
}

static bool first_runs(struct workloads *workloads)
{
    bool done = true;
    for (size_t i = 0; done && i < workloads->count; i++)
        done = first_run(workloads, i);
    return done;
}

static bool check_outputs(const struct workloads *workloads)
{
    for (size_t i = 0; i < workloads->outputs.count; i++) {
        bool written = false;
        for (size_t j = 0; j < workloads->count; j++)
            written |= !hash_equal(workloads->items[j].written[i], (struct hash){0});
        if (!written)
            return error_set("no workload writes '%s'; --output names a file that one does",
                             workloads->outputs.items[i]);
    }
    return true;
}

/* Marks the artifacts that have samples as used, and returns how many of the samples are in them.
 */
static size_t note_used(const struct artifacts *artifacts, const struct samples *samples,
                        bool *used)
{
    size_t count = 0;
    for (size_t i = 0; i < artifacts->linked; i++) {
        for (size_t j = 0; j < samples->count; j++) {
            const bool inside = string_equal(samples->items[j].file, artifacts->paths.items[i]);
            used[i] |= inside;
            count += inside;
        }
    }
    return count;
}

static bool second_run(struct workloads *workloads, size_t index, bool must_be_timed, bool *used)
{
    struct workload *const workload = &workloads->items[index];
    struct timing_method *const method = &workloads->method;
    const bool timed = index < workloads->request->runs.count;
    struct run run;
    if (!workload_run(workloads, index, NULL,
                      timed && method->sampling == SAMPLING_PERF ? SAMPLING_PERF : SAMPLING_NONE,
                      &run))
        return false;
    if (run.failure)
        return report_failure(workload, &run, !workloads->request->check || !run.wrong);
    const struct child *const child = &run.side.child;
    workload->seconds = fmin(workload->seconds, child->wall_seconds);
    if (!timed)
        return true;
    if (must_be_timed && workload->seconds < shortest_seconds)
        return error_set("the workload '%s' is too short to time: it takes %.1f ms. Give it a "
                         "larger input, or repeat its work, "
                         "so that it takes 0.2 s or more",
                         workload->command, 1000 * workload->seconds);
    note_used(workloads->artifacts, &run.side.samples, used);
    workloads->threaded |=
        run_is_parallel(child) || run.side.samples.in_threads > run.side.samples.count / 10;
    if (workloads->threaded)
        method->why = "the workload is threaded";
    else if (run_mostly_waits(child))
        method->why = "the workload mostly waits";
    method->wall_clock = method->why != NULL;
    return true;
}

/* The timer's signals can upset a program, and it cannot be loaded into every one. */
static bool try_timer(struct workloads *workloads, bool *used)
{
    bool works = !workloads->method.wall_clock;
    size_t seen = 0;
    for (size_t i = 0; works && i < workloads->request->runs.count; i++) {
        struct run run;
        if (!workload_run(workloads, i, NULL, SAMPLING_TIMER, &run))
            return false;
        works = !run.failure;
        seen += note_used(workloads->artifacts, &run.side.samples, used);
    }
    workloads->method.sampling = works && seen > 0 ? SAMPLING_TIMER : SAMPLING_NONE;
    return true;
}

static bool make_own_trees(struct workloads *workloads, const struct walk *tree)
{
    enum { MOST_FILES = 50000, MOST_BYTES = 1 << 30 };
    if (!tree->complete || tree->count > MOST_FILES || tree->bytes > MOST_BYTES)
        return error_set("the tree is too large to copy");
    const char *const top = workloads->session->top;
    bool done = true;
    for (size_t side = 0; side < 2; side++) {
        done = done && walk_copy(tree, workload_own_path(workloads, side, top));
        for (size_t i = 0; i < workloads->outputs.count; i++) {
            const char *const path = workloads->outputs.items[i];
            done = done && (path_below(path, top) ||
                            file_copy(path, workload_own_path(workloads, side, path)));
        }
    }
    return done;
}

/* Two copies at once may still clash, over a port or a file elsewhere. */
static bool try_pairing(struct workloads *workloads, const struct walk *tree, bool writes)
{
    struct timing_method *const method = &workloads->method;
    if (writes && !make_own_trees(workloads, tree)) {
        method->why = string_format("the workload writes files, and %s", error_last());
        return true;
    }
    workloads->own_trees = writes;
    method->paired = true;
    const char *const plain[2] = {workloads->artifacts->plain, workloads->artifacts->plain};
    for (size_t i = 0; method->paired && i < workloads->count; i++) {
        struct run runs[2];
        if (!workload_run_both(workloads, i, plain, 0, SAMPLING_NONE, runs))
            return false;
        if (runs[0].failure || runs[1].failure) {
            method->paired = workloads->own_trees = false;
            method->why = "two copies of the workload cannot run at once";
        }
    }
    return true;
}

/* A workload that changes user, or replaces its own program, cannot run in a namespace. */
static bool try_namespaces(struct workloads *workloads)
{
    struct timing_method *const method = &workloads->method;
    for (size_t i = 0; method->namespaces && i < workloads->count; i++) {
        struct run run;
        if (!workload_run(workloads, i, workloads->artifacts->plain, SAMPLING_NONE, &run))
            return false;
        method->namespaces = !run.failure;
        method->why =
            run.failure && !method->wall_clock ? "the workload fails in a namespace" : method->why;
    }
    return true;
}

static bool choose_method(struct workloads *workloads, struct hash signature_before)
{
    struct timing_method *const method = &workloads->method;
    method->namespaces = view_is_allowed(workloads->session->folder);
    if (!method->why && !method->namespaces)
        method->why = "namespaces are refused";
    if (!method->why) {
        const struct walk tree = walk_tree(workloads->session, workloads->session->top);
        if (!try_pairing(workloads, &tree,
                         workloads->outputs.count > 0 ||
                             !hash_equal(walk_signature(&tree), signature_before)))
            return false;
    }
    return method->paired || try_namespaces(workloads);
}

bool calibrate(struct workloads *workloads, bool must_be_timed, bool *used)
{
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
        used[0] = true;
        return first_runs(workloads);
    }

    workloads->method.sampling = sampler_is_allowed() ? SAMPLING_PERF : SAMPLING_TIMER;

    const struct walk before = walk_tree(workloads->session, workloads->session->top);
    bool done = first_runs(workloads) && check_outputs(workloads);
    for (size_t i = 0; done && i < workloads->count; i++)
        done = second_run(workloads, i, must_be_timed, used);
    if (!done || (workloads->method.sampling == SAMPLING_TIMER && !try_timer(workloads, used)))
        return false;

    const bool sampled = must_be_timed && workloads->method.sampling != SAMPLING_NONE;
    bool any = false;
    for (size_t i = 0; i < workloads->artifacts->linked; i++) {
        used[i] |= !sampled;
        any |= used[i];
    }
    if (!any)
        return error_set("the workload spends no time in a program or library that the build made; "
                         "run the build's own, "
                         "where it was built, not a copy or an installed one");
    return choose_method(workloads, walk_signature(&before));
}
