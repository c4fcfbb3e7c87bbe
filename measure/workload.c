#include "measure/workload.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "base/trial_protocol.h"
#include "measure/run/executor.h"
#include "measure/run/memory_counter.h"
#include "measure/run/mount_view.h"
#include "measure/run/network_namespace.h"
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
    struct view view;       /* of the workload */
    struct view
        server_view; /* has the build that is measured, while the workload keeps the plain one */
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

static struct view view_of(const struct run_setup *setup, const char *snapshot, size_t side)
{
    const struct workloads *const workloads = setup->workloads;
    const char *const top = workloads->session->top;
    struct view view = {.directory = top, .network = setup->view.network};
    for (size_t i = 0; i < workloads->artifacts->linked; i++) {
        const char *const path = workloads->artifacts->paths.items[i];
        view_bind(&view, snapshot_file(snapshot, i),
                  workloads->own_trees && path_below(path, top)
                      ? workload_own_path(workloads, side, path)
                      : path);
    }
    for (size_t i = 0; workloads->own_trees && i < setup->outputs.count; i++)
        if (!path_below(workloads->outputs.items[i], top))
            view_bind(&view, setup->outputs.items[i], workloads->outputs.items[i]);
    if (workloads->own_trees)
        view_bind(&view, workload_own_path(workloads, side, top), top);
    return view;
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
    if (!snapshot)
        return false;
    for (size_t i = 0; workloads->own_trees && i < setup->outputs.count; i++)
        setup->outputs.items[i] = workload_own_path(workloads, side, setup->outputs.items[i]);
    setup->view = setup->server_view = view_of(setup, snapshot, side);
    if (workloads->method.served)
        setup->view = view_of(setup, workloads->artifacts->plain, side);
    return true;
}

static struct child child_in(const struct run_setup *setup, const struct view *view,
                             const char *command, double seconds)
{
    struct child child = child_shell(command);
    child.time_limit = seconds;
    child.contained = true;
    child.measures_peak = setup->workloads->measures_peak;
    if (setup->workloads->memory_reports)
        memory_counter_attach(&child, setup->workloads->memory_reports);
    strings_add(&child.environment, setup->workloads->session->marker);
    const struct strings unset = strings_split(TRIAL_PROFILE_RUNTIME_VARIABLES, " ");
    strings_extend(&child.environment, &unset);
    view_attach(view, &child);
    return child;
}

static struct server *server_for(const struct run_setup *setup)
{
    const double first_port_seconds = 3;
    const struct measure_request *const request = setup->workloads->request;
    struct server *const server = arena_alloc(1, sizeof *server);
    server->child = child_in(setup, &setup->server_view, request->serve, 0);
    if (request->ready)
        server->ready = child_in(setup, &setup->view, request->ready, 0);
    server->start_seconds =
        fmax(fmax(10, request->time_limit / 10), slowest * setup->workload->seconds);
    server->stop_seconds = SERVER_STOP_SECONDS;
    if (!setup->view.network)
        server->port_seconds =
            setup->workloads->server_has_run ? SERVER_PORT_SECONDS : first_port_seconds;
    return server;
}

static bool prepare(struct run_setup *setup, const char *snapshot, size_t side, bool in_pair,
                    struct run *run)
{
    const struct workloads *const workloads = setup->workloads;
    setup->view.directory = workloads->session->top;
    setup->view.network = workloads->method.private_network ? network_make_private() : 0;
    if (workloads->method.private_network && !setup->view.network)
        return error_set("cannot make another network namespace for the server");
    setup->server_view = setup->view;
    setup->executable = workloads->request->executable;
    strings_extend(&setup->outputs, &workloads->outputs);
    if (snapshot && !put_in_place(setup, snapshot, side))
        return false;
    setup->signatures = arena_alloc(setup->outputs.count, sizeof *setup->signatures);
    for (size_t i = 0; i < setup->outputs.count; i++)
        setup->signatures[i] = file_signature(setup->outputs.items[i]);
    /* With no snapshot, the run is on the plain build or on the much slower instrumented one. */
    const double factor = slowest * (in_pair ? 2 : 1) * (snapshot ? 1 : 10);
    const double seconds =
        fmax(setup->workload->seconds, in_pair ? setup->workload->cpu_seconds : 0);
    const char *command = setup->workload->command;
    if (setup->executable)
        command = string_format("%s %s", command, string_quote(setup->executable));
    *run = (struct run){.executable = setup->executable};
    run->side.child =
        child_in(setup, &setup->view, command,
                 seconds > 0 ? spare_seconds + factor * seconds : workloads->request->time_limit);
    run->side.server = workloads->request->serve ? server_for(setup) : NULL;
    return true;
}

static void release(const struct run_setup *setup)
{
    if (setup->view.network)
        close(setup->view.network);
}

/* The user's check reads the workload's output on its stdin. */
static bool passes_check(struct run_setup *setup, const struct text *output)
{
    const int fd = file_anonymous();
    if (fd < 0)
        return false;
    setup->view.input = fd;
    struct child child = child_in(setup, &setup->view, setup->workloads->request->check,
                                  setup->workloads->request->time_limit);
    const bool passed = file_write_descriptor(fd, output->data, output->length) &&
                        lseek(fd, 0, SEEK_SET) == 0 && child_run(&child);
    close(fd);
    return passed || error_set("the check failed: %s", error_last());
}

/* The first run on the plain build shows whether the workload prints a metric. */
static bool read_score(const struct run_setup *setup, struct run *run)
{
    const struct workloads *const workloads = setup->workloads;
    const size_t expected = setup->workload->score.count;
    if (workloads->request->executable || (setup->workload->written && expected == 0))
        return true;
    return metric_read(&workloads->request->metric, &run->side.child, workloads->method.wall_clock,
                       &run->score) &&
           (expected == 0 || run->score.count == expected ||
            error_set("it printed %zu numbers for the metric, and before %zu", run->score.count,
                      expected));
}

bool workloads_are_checked(const struct workloads *workloads)
{
    return workloads->request->check || !workloads->method.scored;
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
    if (!read_score(setup, run))
        return false;
    if (setup->workloads->request->check)
        return passes_check(setup, output);
    if (!workload->written)
        return true; /* this is the run that sets what to expect */
    for (size_t i = 0; i < setup->outputs.count; i++)
        if (!hash_equal(run->written[i], workload->written[i]))
            return error_set("it wrote something else to '%s'", setup->workloads->outputs.items[i]);
    return workload->score.count > 0 || hash_equal(run->printed, workload->printed) ||
           error_set("it printed something else");
}

static bool check_outcome(struct run_setup *setup, struct run *run)
{
    const struct child *const timed = side_measured(&run->side);
    run->seconds =
        fmax(1e-6, setup->workloads->method.wall_clock ? timed->wall_seconds : timed->cpu_seconds);
    const char *const by_server = run->side.server ? run->side.server->failure : NULL;
    const bool ended_well =
        by_server ? error_set("%s", by_server) : child_succeeded(&run->side.child);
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
    const bool done = prepare(&setup, snapshot, 0, false, run) &&
                      executor.run_alone(&run->side, sampling) && check_outcome(&setup, run);
    release(&setup);
    return done;
}

static bool run_paired(struct run_setup setups[2], const char *const snapshots[2], size_t first,
                       enum sampling sampling, struct run runs[2])
{
    if (!prepare(&setups[0], snapshots[0], 0, true, &runs[0]) ||
        !prepare(&setups[1], snapshots[1], 1, true, &runs[1]))
        return false;
    struct side sides[2] = {runs[0].side, runs[1].side};
    if (!executor.run_pair(sides, first, sampling))
        return false;
    runs[0].side = sides[0];
    runs[1].side = sides[1];
    return check_outcome(&setups[0], &runs[0]) && check_outcome(&setups[1], &runs[1]);
}

bool workload_run_both(const struct workloads *workloads, size_t index,
                       const char *const snapshots[2], size_t first, enum sampling sampling,
                       struct run runs[2])
{
    if (!workloads->method.paired)
        return workload_run(workloads, index, snapshots[first], sampling, &runs[first]) &&
               workload_run(workloads, index, snapshots[first ^ 1], sampling, &runs[first ^ 1]);
    const struct run_setup setup = {.workloads = workloads, .workload = &workloads->items[index]};
    struct run_setup setups[2] = {setup, setup};
    const bool done = run_paired(setups, snapshots, first, sampling, runs);
    release(&setups[0]);
    release(&setups[1]);
    return done;
}
