#include "measure/choose_method.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "measure/run/executor.h"
#include "measure/run/mount_view.h"
#include "measure/workspace/tree_files.h"

#include <math.h>

/* On one core, threads neither contend for locks nor run while another spins. If that changes their
 * CPU time by more than this factor, it says too little about the program as it is really run. */
static const double most_change_on_one_core = 1.5;
/* A program that keeps more cores busy than this is timed sooner by many runs in turn. */
static const double most_cores = 8;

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

/* Returns why a pair that has run on the plain build is no measure of the workload, or NULL. */
static const char *reason_against_pair(const struct workloads *workloads, size_t index,
                                       struct run runs[2])
{
    /* They may clash over a port, or over a file outside the tree. */
    if (runs[0].failure || runs[1].failure)
        return "two copies of the workload cannot run at once";
    if (index >= workloads->request->runs.count ||
        (!workloads->threaded && !workloads->method.served))
        return NULL;
    for (size_t side = 0; side < 2; side++) {
        const double change =
            side_measured(&runs[side].side)->cpu_seconds / workloads->items[index].cpu_seconds;
        if (fabs(log(change)) > log(most_change_on_one_core))
            return "its CPU time changes when it shares one core";
    }
    return NULL;
}

static bool run_pairs(struct workloads *workloads)
{
    struct timing_method *const method = &workloads->method;
    const char *const plain[2] = {workloads->artifacts->plain, workloads->artifacts->plain};
    method->paired = true;
    method->why = NULL;
    for (size_t i = 0; !method->why && i < workloads->count; i++) {
        struct run runs[2];
        if (!workload_run_both(workloads, i, plain, 0, SAMPLING_NONE, runs))
            return false;
        method->why = reason_against_pair(workloads, i, runs);
    }
    method->paired = !method->why;
    workloads->own_trees &= method->paired;
    return true;
}

/* A build must not change any file that a run uses meanwhile, so that needs copies of the tree. */
static bool may_overlap(const struct workloads *workloads, const struct walk *tree)
{
    enum { MOST_BYTES = 256 << 20 };
    for (size_t i = 0; i < workloads->artifacts->linked; i++)
        if (!path_below(workloads->artifacts->paths.items[i], workloads->session->top))
            return false;
    return executor.cores() > 1 && tree->bytes < MOST_BYTES && !workloads->method.served;
}

static bool try_pairing(struct workloads *workloads, struct hash signature)
{
    struct timing_method *const method = &workloads->method;
    const struct walk tree = walk_tree(workloads->session, workloads->session->top);
    const bool writes =
        workloads->outputs.count > 0 || !hash_equal(walk_signature(&tree), signature);
    const bool overlaps = may_overlap(workloads, &tree);
    const bool copied = (writes || overlaps) && make_own_trees(workloads, &tree);
    if (writes && !copied) {
        method->why = string_format("the workload writes files, and %s", error_last());
        return true;
    }
    workloads->own_trees = copied;
    if (!run_pairs(workloads) || (copied && !writes && !method->paired && !run_pairs(workloads)))
        return false;
    method->overlaps = overlaps && workloads->own_trees;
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

/* Returns why CPU time is no measure of the workloads, or NULL. */
static const char *reason_for_wall_clock(const struct workloads *workloads, bool waits)
{
    const struct measure_request *const request = workloads->request;
    if (request->clock)
        return string_equal(request->clock, "wall") ? "--clock wall was given" : NULL;
    for (const struct workload *it = workloads->items; it < workloads->items + request->runs.count;
         it++) {
        /* Google Benchmark's CPU time is that of one thread. */
        if (it->score.count > 0 && (!it->score.by_cpu_time || workloads->threaded))
            return "the metric may be by the wall clock";
        if (it->cpu_seconds > most_cores * it->seconds)
            return "the workload keeps many cores busy";
    }
    return waits ? "the workload mostly waits" : NULL;
}

bool choose_method(struct workloads *workloads, bool waits, struct hash signature)
{
    struct timing_method *const method = &workloads->method;
    method->why = reason_for_wall_clock(workloads, waits);
    method->wall_clock = method->why != NULL;
    method->namespaces = view_is_allowed(workloads->session->folder);
    if (!method->why && !method->namespaces)
        method->why = "namespaces are refused";
    if (!method->why && method->served && !method->private_network)
        method->why = "the server cannot have a network of its own";
    if (!method->why && !try_pairing(workloads, signature))
        return false;
    if (method->paired)
        return true;
    if (workloads->threaded && !method->served && !workloads->request->clock &&
        !method->wall_clock) {
        method->why = string_format("the workload is threaded, and %s", method->why);
        method->wall_clock = true;
    }
    return try_namespaces(workloads);
}
