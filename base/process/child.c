#include "base/process/child.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/descendants.h"
#include "base/process/reaper.h"
#include "base/process/signals.h"
#include "base/process/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long a child may take to clean up after being told to stop. */
static const double grace_seconds = 2;

/* Sent through a pipe: by a child whose exec has failed, and by a reaper whose child has ended. */
struct child_report {
    int exec_errno; /* 0 from a reaper */
    struct child_exit child_exit;
};

static void close_descriptor(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool outputs_are_one_file(void)
{
    struct stat out;
    struct stat err;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
           out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

static bool open_captures(struct child *child)
{
    const bool deferred = child->streams == STREAMS_DEFERRED;
    if (!deferred || !terminal_open_like(STDERR_FILENO, &child->terminal, &child->capture[1]))
        child->capture[1] = file_anonymous();
    if (child->capture[1] < 0)
        return false;
    if (deferred && outputs_are_one_file())
        return true;
    child->capture[0] = file_anonymous();
    return child->capture[0] >= 0;
}

static void close_descriptors(struct child *child)
{
    close_descriptor(&child->capture[0]);
    close_descriptor(&child->capture[1]);
    close_descriptor(&child->terminal);
    close_descriptor(&child->gate);
    close_descriptor(&child->reports);
}

struct child child_shell(const char *command)
{
    struct child child = {.path = "/bin/sh", .streams = STREAMS_CAPTURED};
    strings_add(&child.arguments, "sh");
    strings_add(&child.arguments, "-c");
    strings_add(&child.arguments, command);
    return child;
}

void child_preload(struct child *child, const char *library)
{
    const char *others = getenv("LD_PRELOAD");
    for (size_t i = 0; i < child->environment.count; i++)
        if (string_after(child->environment.items[i], "LD_PRELOAD="))
            others = string_after(child->environment.items[i], "LD_PRELOAD=");
    strings_add(&child->environment,
                string_format("LD_PRELOAD=%s:%s", others ? others : "", library));
}

void child_exec(const struct child *child)
{
    for (size_t i = 0; i < child->environment.count; i++) {
        const char *const change = child->environment.items[i];
        if (strchr(change, '='))
            putenv((char *)change);
        else
            unsetenv(change);
    }
    signals_restore();
    /* Unlike execv(), this runs a script that has no "#!" line, as make's shell would. */
    execvp(child->path, (char *const *)child->arguments.items);
}

/* Never freed: the process is about to be replaced. */
static struct strings copy_out_of_arena(const struct strings *list)
{
    const char **const items = calloc(list->count + 1, sizeof *items);
    for (size_t i = 0; items && i < list->count; i++)
        items[i] = strdup(list->items[i]);
    return (struct strings){items, items ? list->count : 0};
}

static void exec_with_fresh_peak(const struct child *child)
{
    static struct child copy;
    copy = (struct child){.path = strdup(child->path),
                          .arguments = copy_out_of_arena(&child->arguments),
                          .environment = copy_out_of_arena(&child->environment)};
    arena_release(0);
    malloc_trim(0);
    file_write_descriptor(open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC), "5", 1);
    if (copy.path && copy.arguments.items)
        child_exec(&copy);
}

static _Noreturn void become_child(struct child *child, int gate, int reports)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (child->streams == STREAMS_CAPTURED)
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (child->streams != STREAMS_INHERITED) {
        dup2(child->capture[child->capture[0] >= 0 ? 0 : 1], STDOUT_FILENO);
        dup2(child->capture[1], STDERR_FILENO);
    }
    for (size_t i = 0; i < COUNT_OF(child->shared); i++)
        if (child->shared[i] > 0)
            fcntl(child->shared[i], F_SETFD, 0);
    char go;
    if (gate >= 0 && TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
        _exit(127);
    struct child_report report = {0};
    const enum reaper_fork_result forked =
        child->contained ? reaper_fork(child->waits_for_all, &report.child_exit) : REAPER_CHILD;
    if (forked == REAPER_CHILD && (!child->prepare || child->prepare(child->context)))
        (child->measures_peak ? exec_with_fresh_peak : child_exec)(child);
    report.exec_errno = forked == REAPER_FINISHED ? 0 : errno;
    file_write_descriptor(reports, &report, sizeof report);
    _exit(127);
}

bool child_start(struct child *child)
{
    int gate[2] = {-1, -1};
    int reports[2] = {-1, -1};
    child->pid = -1;
    child->capture[0] = child->capture[1] = child->terminal = -1;
    child->output[0] = child->output[1] = (struct text){0};
    child->timed_out = false;
    child->wall_seconds = clock_seconds();

    /* Signals are blocked across the fork. Otherwise a request to stop could reach the child while
     * it still has this process's handler, and be lost. */
    sigset_t mask;
    signals_block_for_wait(&mask);
    if (signals_interrupted())
        errno = EINTR;
    else if ((child->streams == STREAMS_INHERITED || open_captures(child)) &&
             (!child->start_paused || pipe2(gate, O_CLOEXEC) == 0) &&
             pipe2(reports, O_CLOEXEC | O_NONBLOCK) == 0)
        child->pid = fork();
    if (child->pid == 0)
        become_child(child, gate[0], reports[1]);
    if (child->pid < 0)
        error_from_errno("start", child->path);
    sigprocmask(SIG_SETMASK, &mask, NULL);

    close_descriptor(&gate[0]);
    close_descriptor(&reports[1]);
    child->gate = gate[1];
    child->reports = reports[0];
    if (child->pid < 0)
        close_descriptors(child);
    return child->pid > 0;
}

void child_release(struct child *child)
{
    child->wall_seconds = clock_seconds();
    file_write_descriptor(child->gate, "", 1);
    close_descriptor(&child->gate);
}

static double cpu_seconds_of(const struct rusage *usage)
{
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1e-6;
}

static void wait_for_exit(struct child *child, void (*tick)(void *), void *context)
{
    sigset_t mask;
    signals_block_for_wait(&mask);
    struct rusage usage = {0};
    double last_check = child->wall_seconds;
    double elapsed = 0; /* seconds that count against the time limit */
    double kill_at = 0;
    while (wait4(child->pid, &child->status, WNOHANG, &usage) == 0) {
        /* A long gap means that the whole job was suspended, which is not the child's doing. */
        const double step = clock_seconds() - last_check;
        last_check += step;
        elapsed += step < 1 ? step : 1;
        const bool late = child->time_limit > 0 && elapsed > child->time_limit;
        if (kill_at == 0 && (late || signals_interrupted())) {
            child->timed_out = late;
            descendants_signal(child->pid, late ? SIGTERM : signals_interrupted());
            kill_at = elapsed + grace_seconds;
        } else if (kill_at > 0 && elapsed > kill_at && !child->no_kill_timeout) {
            if (child->contained)
                descendants_signal_below(child->pid, SIGKILL);
            else
                descendants_signal(child->pid, SIGKILL);
        }
        struct pollfd polled[] = {
            {.fd = child->terminal, .events = POLLIN},
            {.fd = child->on_readable ? child->watched : -1, .events = POLLIN}};
        const struct timespec pause = {0, tick ? 20000000 : 250000000};
        ppoll(polled, COUNT_OF(polled), &pause, &mask);
        if (polled[0].revents)
            terminal_drain(child->terminal, &child->output[1]);
        if (polled[1].revents && child->on_readable)
            child->on_readable(child->readable_context);
        if (tick)
            tick(context);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    child->wall_seconds = clock_seconds() - child->wall_seconds;
    child->cpu_seconds = cpu_seconds_of(&usage);
}

/* Returns the errno of a failed exec, or 0. For a contained child, takes the status and times from
 * the reaper's report, since those from wait4() include the reaper's own work. */
static int read_reports(struct child *child)
{
    int cause = 0;
    for (struct child_report report;
         read(child->reports, &report, sizeof report) == sizeof report;) {
        if (report.exec_errno != 0) {
            cause = report.exec_errno;
        } else {
            child->status = report.child_exit.status;
            child->cpu_seconds = cpu_seconds_of(&report.child_exit.usage);
            child->peak_kb = report.child_exit.peak_kb;
            child->wall_seconds = report.child_exit.wall_seconds;
        }
    }
    return cause;
}

bool child_wait_ticking(struct child *child, void (*tick)(void *), void *context)
{
    wait_for_exit(child, tick, context);
    if (child->terminal >= 0) {
        close_descriptor(&child->capture[1]);
        terminal_drain(child->terminal, &child->output[1]);
    }
    for (size_t i = 0; i < COUNT_OF(child->capture); i++)
        if (child->capture[i] >= 0)
            file_read_descriptor(child->capture[i], &child->output[i]);
    const int cause = read_reports(child);
    close_descriptors(child);
    errno = cause;
    return cause == 0 || error_from_errno("run", child->path);
}

bool child_has_ended(const struct child *child)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ended.si_pid != 0;
}

bool child_wait(struct child *child)
{
    return child_wait_ticking(child, NULL, NULL);
}

bool child_succeeded(const struct child *child)
{
    enum { QUOTED_BYTES = 1200 };
    const char *const name = path_base(child->path);
    if (child->timed_out)
        return error_set("%s did not finish within %g s", name, child->time_limit);
    if (WIFSIGNALED(child->status))
        return error_set("%s died: %s", name, strsignal(WTERMSIG(child->status)));
    if (WEXITSTATUS(child->status) == 0)
        return true;
    const struct text *const stderr_text = &child->output[1];
    if (stderr_text->length == 0)
        return error_set("%s exited with status %d", name, WEXITSTATUS(child->status));
    const size_t skipped =
        stderr_text->length > QUOTED_BYTES ? stderr_text->length - QUOTED_BYTES : 0;
    return error_set("%s exited with status %d: %s", name, WEXITSTATUS(child->status),
                     string_trim(string_copy(stderr_text->data + skipped)));
}

bool child_run(struct child *child)
{
    return child_start(child) && child_wait(child) && child_succeeded(child);
}

void child_replay(const struct child *child)
{
    file_write_descriptor(STDOUT_FILENO, child->output[0].data, child->output[0].length);
    file_write_descriptor(STDERR_FILENO, child->output[1].data, child->output[1].length);
}

void child_exit_like(int status)
{
    if (WIFSIGNALED(status))
        signals_die(WTERMSIG(status));
    _exit(WEXITSTATUS(status));
}
