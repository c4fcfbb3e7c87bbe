#include "profile/workloads.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/process/child.h"
#include "base/process/descendants.h"
#include "base/process/signals.h"
#include "measure/run/memory_counter.h"

#include <sys/wait.h>
#include <unistd.h>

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

static void stop_leftovers(const struct builder *builder)
{
    const double deadline = clock_read(CLOCK_MONOTONIC) + 30;
    const char *const marker = builder->session->marker;
    for (int number = SIGTERM; processes_signal_marked(marker, number) &&
                               clock_read(CLOCK_MONOTONIC) < deadline && !signals_interrupted();
         number = 0) {
        builder->tick(builder->context);
        usleep(20000);
    }
    processes_kill_marked(marker);
}

bool profiling_run_workloads(const struct profiling_request *request, const struct builder *builder,
                             struct strings *warnings)
{
    const struct strings *const commands = &request->measure.runs;
    for (size_t i = 0; i < commands->count && !signals_interrupted(); i++) {
        request->announce(string_format("running %s", commands->items[i]));
        struct child child = child_shell(commands->items[i]);
        child.streams = STREAMS_INHERITED;
        /* A test suite may compile and link programs of its own. */
        child.environment = builder_environment(builder, BUILD_INSTRUMENTED);
        memory_counter_attach(&child, session_path(builder->session, PROFILING_MEMORY_REPORTS));
        child.no_kill_timeout = true;
        child.prepare = request->stdout_to_stderr ? send_stdout_to_stderr : NULL;
        if (!child_start(&child) || !child_wait_ticking(&child, builder->tick, builder->context))
            return false;
        if (!signals_interrupted() && !was_stopped(child.status) && !child_succeeded(&child))
            strings_add(warnings,
                        string_format("'%s' failed, and may not have done all its work: %s",
                                      commands->items[i], error_last()));
    }
    if (signals_interrupted() && !is_stop_request(signals_interrupted()))
        return error_set("interrupted");
    signals_forget_interruption();
    stop_leftovers(builder);
    return !signals_interrupted() || error_set("interrupted");
}
