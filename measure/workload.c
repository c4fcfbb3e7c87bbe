#include "measure/workload.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "base/signals.h"
#include "measure/run/executor.h"
#include "measure/run/mount_view.h"
#include "measure/workspace/tree_files.h"

#include <math.h>
#include <unistd.h>

/* A candidate has hung if it takes `slowest` times as long as the plain build, and `spare_seconds`
 * more. */
static const double slowest = 6, spare_seconds = 2;

/* A run gets a new copy of its snapshot only if that has fewer bytes than this for each second of
 * the run. */
static const double copied_per_second = 100e6;

/* All that one run needs while it lasts. */
struct run_setup {
    const struct workloads *workloads;
    const struct workload *workload;
    const char *executable; /* the path to pass to the command, or NULL */
    struct view view;
    struct strings outputs;  /* where this run's are */
    struct hash *signatures; /* theirs before it */
};

const char *workload_own_path(const struct workloads *workloads, size_t side, const char *path)
{
    const struct session *const session = workloads->session;
    const char *const tree = session_path(session, string_format("builds/tree%zu", side));
    if (string_equal(path, session->top))
        return tree;
    const char *const inside = path_below(path, session->top);
    struct hash name = {side, 0};
    hash_add_string(&name, path);
    return inside ? path_join(tree, inside)
                  : session_path(session, path_join("builds", hash_to_string(name)));
}

static void bind_snapshot(struct run_setup *setup, const char *snapshot, size_t side, bool own_tree)
{
    const struct workloads *const workloads = setup->workloads;
    const char *const top = workloads->session->top;
    for (size_t i = 0; i < workloads->artifacts->linked; i++) {
        const char *const path = workloads->artifacts->paths.items[i];
        view_bind(&setup->view, snapshot_file(snapshot, i),
                  own_tree && path_below(path, top) ? workload_own_path(workloads, side, path)
                                                    : path);
    }
    for (size_t i = 0; own_tree && i < setup->outputs.count; i++) {
        const char *const path = setup->outputs.items[i];
        setup->outputs.items[i] = workload_own_path(workloads, side, path);
        if (!path_below(path, top))
            view_bind(&setup->view, setup->outputs.items[i], path);
    }
    if (own_tree)
        view_bind(&setup->view, workload_own_path(workloads, side, top), top);
}

static bool put_in_place(struct run_setup *setup, const char *snapshot, size_t side)
{
    const struct workloads *const workloads = setup->workloads;
    if (setup->executable) {
        setup->executable = artifacts_copy_executable(workloads->artifacts, snapshot);
        return setup->executable != NULL;
    }
    if (!workloads->method.namespaces)
        return artifacts_swap_in(workloads->artifacts, snapshot);
    if ((double)workloads->artifacts->linked_bytes < copied_per_second * setup->workload->seconds)
        snapshot = artifacts_copy_snapshot(workloads->artifacts, snapshot);
    if (snapshot)
        bind_snapshot(setup, snapshot, side, workloads->own_trees);
    return snapshot != NULL;
}

static struct child child_on(const struct run_setup *setup, const char *command, double seconds)
{
    struct child child = child_shell(command);
    child.time_limit = seconds;
    child.contained = true;
    strings_add(&child.environment, setup->workloads->session->marker);
    strings_add(&child.environment, "GCOV_PREFIX");
    strings_add(&child.environment, "LLVM_PROFILE_FILE");
    view_attach(&setup->view, &child);
    return child;
}

static bool prepare(struct run_setup *setup, const char *snapshot, size_t side, bool in_pair,
                    struct run *run)
{
    const struct workloads *const workloads = setup->workloads;
    setup->view.directory = workloads->session->top;
    setup->executable = workloads->request->executable;
    strings_extend(&setup->outputs, &workloads->outputs);
    if (snapshot && !put_in_place(setup, snapshot, side))
        return false;
    setup->signatures = arena_alloc(setup->outputs.count, sizeof *setup->signatures);
    for (size_t i = 0; i < setup->outputs.count; i++)
        setup->signatures[i] = file_signature(setup->outputs.items[i]);
    /* With no snapshot, the run is on the plain build or on the much slower instrumented one. */
    const double factor = slowest * (in_pair ? 2 : 1) * (snapshot ? 1 : 10);
    const double seconds = setup->workload->seconds;
    const char *command = setup->workload->command;
    if (setup->executable)
        command = string_format("%s %s", command, string_quote(setup->executable));
    *run = (struct run){.executable = setup->executable,
                        .side.child = child_on(setup, command,
                                               seconds > 0 ? spare_seconds + factor * seconds
                                                           : workloads->request->time_limit)};
    return true;
}

/* The user's check reads the workload's output on its stdin. */
static bool passes_check(struct run_setup *setup, const struct text *output)
{
    const int fd = file_anonymous();
    if (fd < 0)
        return false;
    setup->view.input = fd;
    struct child child =
        child_on(setup, setup->workloads->request->check, setup->workloads->request->time_limit);
    const bool passed = file_write_descriptor(fd, output->data, output->length) &&
                        lseek(fd, 0, SEEK_SET) == 0 && child_run(&child);
    close(fd);
    return passed || error_set("the check failed: %s", error_last());
}

static bool has_right_results(struct run_setup *setup, struct run *run)
{
    const struct workload *const workload = setup->workload;
    const struct text *const output = &run->side.child.output[0];
    run->printed = hash_bytes(output->data, output->length);
    run->written = arena_alloc(setup->outputs.count, sizeof *run->written);
    for (size_t i = 0; i < setup->outputs.count; i++)
        if (!hash_equal(setup->signatures[i], file_signature(setup->outputs.items[i])))
            file_hash(setup->outputs.items[i], &run->written[i]);
    if (setup->workloads->request->check)
        return passes_check(setup, output);
    if (!workload->written)
        return true; /* this is the run that sets what to expect */
    for (size_t i = 0; i < setup->outputs.count; i++)
        if (!hash_equal(run->written[i], workload->written[i]))
            return error_set("it wrote something else to '%s'", setup->workloads->outputs.items[i]);
    return hash_equal(run->printed, workload->printed) || error_set("it printed something else");
}

static bool check_outcome(struct run_setup *setup, struct run *run)
{
    const struct child *const child = &run->side.child;
    run->seconds =
        fmax(1e-6, setup->workloads->method.wall_clock ? child->wall_seconds : child->cpu_seconds);
    const bool ended_well = child_succeeded(child);
    if (ended_well && has_right_results(setup, run))
        return true;
    run->wrong = ended_well;
    run->failure = string_copy(error_last());
    if (signals_interrupted())
        return false;
    return !session_is_short_of_room(setup->workloads->session, run->failure) ||
           error_set("the disk is full: '%s' failed: %s", setup->workload->command, run->failure);
}

bool workload_run(const struct workloads *workloads, size_t index, const char *snapshot,
                  enum sampling sampling, struct run *run)
{
    struct run_setup setup = {.workloads = workloads, .workload = &workloads->items[index]};
    return prepare(&setup, snapshot, 0, false, run) && executor.run_alone(&run->side, sampling) &&
           check_outcome(&setup, run);
}

bool workload_run_both(const struct workloads *workloads, size_t index,
                       const char *const snapshots[2], size_t first, enum sampling sampling,
                       struct run runs[2])
{
    if (!workloads->method.paired)
        return workload_run(workloads, index, snapshots[first], sampling, &runs[first]) &&
               workload_run(workloads, index, snapshots[first ^ 1], sampling, &runs[first ^ 1]);
    struct run_setup setups[2];
    struct side sides[2];
    for (size_t i = 0; i < 2; i++) {
        setups[i] =
            (struct run_setup){.workloads = workloads, .workload = &workloads->items[index]};
        if (!prepare(&setups[i], snapshots[i], i, true, &runs[i]))
            return false;
        sides[i] = runs[i].side;
    }
    if (!executor.run_pair(sides, first, sampling))
        return false;
    runs[0].side = sides[0];
    runs[1].side = sides[1];
    return check_outcome(&setups[0], &runs[0]) && check_outcome(&setups[1], &runs[1]);
}
