#include "profile/workloads.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/process/child.h"
#include "base/process/descendants.h"
#include "base/process/signals.h"
#include "measure/run/memory_counter.h"
#include "measure/run/pair.h"
#include "profile/gaps.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A server with counters is several times slower. */
static const double start_seconds = 120, stop_seconds = 30;

static bool send_stdout_to_stderr(const void *unused)
{
    (void)unused;
    return dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

static bool is_stop_request(int number)
{
    return number == SIGINT || number == SIGTERM;
}

/* A shell gives the signal that ended its last command as 128 plus its number. */
static bool was_stopped(int status)
{
    return is_stop_request(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128);
}

/* The processes below this one that were not there before the workloads. As a subreaper, this one
 * is the parent of all orphans, so it also waits for those that have ended. */
static struct processes leftovers(const struct processes *earlier)
{
    const struct processes all = descendants_list(getpid());
    struct processes left = {0};
    for (const pid_t *it = all.items; it < all.items + all.count; it++) {
        bool is_new = true;
        for (size_t i = 0; i < earlier->count; i++)
            is_new &= earlier->items[i] != *it;
        if (is_new && waitpid(*it, NULL, WNOHANG) <= 0)
            *ARENA_PUSH(left.items, left.count) = *it;
    }
    return left;
}

static bool signal_leftovers(const struct processes *earlier, int number)
{
    const uint64_t mark = arena_mark();
    const struct processes left = leftovers(earlier);
    for (size_t i = 0; i < left.count; i++)
        kill(left.items[i], number);
    arena_release(mark);
    return left.count > 0;
}

static void stop_leftovers(const struct builder *builder, const struct processes *earlier)
{
    enum { MOST_KILLS = 200 };
    const double deadline = clock_read(CLOCK_MONOTONIC) + stop_seconds;
    for (int number = SIGTERM; signal_leftovers(earlier, number) &&
                               clock_read(CLOCK_MONOTONIC) < deadline && !signals_interrupted();
         number = 0) {
        builder->tick(builder->context);
        usleep(20000);
    }
    for (int i = 0; i < MOST_KILLS && signal_leftovers(earlier, SIGKILL); i++)
        usleep(5000);
}

static struct child counting_child(const struct builder *builder, const char *command)
{
    struct child child = child_shell(command);
    /* A test suite may compile and link programs of its own. */
    child.environment = builder_environment(builder, BUILD_INSTRUMENTED);
    memory_counter_attach(&child, session_path(builder->session, PROFILING_MEMORY_REPORTS));
    return child;
}

static bool has_counts_of(const struct builder *builder, const struct processes *server,
                          bool must_have_counters)
{
    const char *const cause =
        gaps_explain_lost_server(builder->session, server, must_have_counters);
    return !cause || error_set("%s", cause);
}

static bool run_against_server(const struct measure_request *request, const struct builder *builder,
                               bool is_first, struct child *workload)
{
    struct server server = {.child = counting_child(builder, request->serve),
                            .start_seconds = start_seconds,
                            .stop_seconds = stop_seconds,
                            .port_seconds = is_first ? 0 : SERVER_PORT_SECONDS};
    if (request->ready)
        server.ready = counting_child(builder, request->ready);
    struct side side = {.child = *workload, .server = &server};
    const bool has_run = side_run(&side, SAMPLING_NONE);
    *workload = side.child;
    if (!has_run)
        return signals_interrupted();
    if (server.failure)
        return error_set("with '%s', %s", request->serve, server.failure);
    return has_counts_of(builder, &server.processes, true);
}

static bool run_each(const struct profiling_request *request, const struct builder *builder,
                     struct strings *warnings)
{
    const struct strings *const commands = &request->measure.runs;
    for (size_t i = 0; i < commands->count && !signals_interrupted(); i++) {
        request->announce(string_format("running %s", commands->items[i]));
        struct child child = counting_child(builder, commands->items[i]);
        child.streams = STREAMS_INHERITED;
        child.no_kill_timeout = true;
        child.prepare = request->stdout_to_stderr ? send_stdout_to_stderr : NULL;
        if (request->measure.serve
                ? !run_against_server(&request->measure, builder, i == 0, &child)
                : !child_start(&child) ||
                      !child_wait_ticking(&child, builder->tick, builder->context))
            return false;
        if (!signals_interrupted() && !was_stopped(child.status) && !child_succeeded(&child))
            strings_add(warnings,
                        string_format("'%s' failed, and may not have done all its work: %s",
                                      commands->items[i], error_last()));
    }
    if (signals_interrupted() && !is_stop_request(signals_interrupted()))
        return error_set("interrupted");
    signals_forget_interruption();
    return true;
}

bool profiling_run_workloads(const struct profiling_request *request, const struct builder *builder,
                             struct strings *warnings)
{
    const struct processes earlier = descendants_list(getpid());
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return error_from_errno("follow", "the workloads' processes");
    const bool done = run_each(request, builder, warnings);
    const struct processes server = leftovers(&earlier);
    stop_leftovers(builder, &earlier);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    return done && (signals_interrupted() ? error_set("interrupted")
                                          : has_counts_of(builder, &server, false));
}
