#include "base/process/crash_guard.h"

#include "base/array.h"
#include "base/process/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* SIGALRM is left to whoever started this process with an alarm pending. */
#define DEADLINE_SIGNAL SIGVTALRM

static sigjmp_buf *volatile innermost;
static timer_t timer;
static bool have_timer;

static void leave(int number)
{
    if (innermost)
        siglongjmp(*innermost,
                   number == DEADLINE_SIGNAL ? CRASH_GUARD_TIMED_OUT : CRASH_GUARD_CRASHED);
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, DEADLINE_SIGNAL};
    static char stack[1 << 16];
    static bool installed;
    if (installed)
        return;
    installed = true;
    sigaltstack(&(const stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        signals_handle(numbers[i], leave);
}

static void set_deadline(unsigned milliseconds)
{
    if (!have_timer) {
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = DEADLINE_SIGNAL};
        have_timer = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
    }
    const struct itimerspec when = {
        .it_value = {milliseconds / 1000, (long)(milliseconds % 1000) * 1000000}};
    if (have_timer)
        timer_settime(timer, 0, &when, NULL);
}

enum crash_guard_outcome crash_guard_run(void (*work)(void *), void *context, unsigned milliseconds)
{
    sigjmp_buf *const outer = innermost;
    sigjmp_buf here;
    volatile enum crash_guard_outcome outcome = CRASH_GUARD_FINISHED;
    install_handlers();
    switch (sigsetjmp(here, 1)) {
    case 0:
        innermost = &here;
        if (milliseconds > 0)
            set_deadline(milliseconds);
        work(context);
        break;
    case CRASH_GUARD_TIMED_OUT:
        outcome = CRASH_GUARD_TIMED_OUT;
        break;
    case CRASH_GUARD_ABANDONED:
        outcome = CRASH_GUARD_ABANDONED;
        break;
    default:
        outcome = CRASH_GUARD_CRASHED;
    }
    if (milliseconds > 0)
        set_deadline(0);
    innermost = outer;
    return outcome;
}

/* Shared with the process that runs it. */
struct task {
    int (*work)(void *);
    void *context;
    int result;
    enum crash_guard_outcome outcome;
};

static void run_task(void *context)
{
    struct task *const task = context;
    task->result = task->work(task->context);
}

enum crash_guard_outcome crash_guard_run_apart(int (*work)(void *), void *context,
                                               unsigned milliseconds, int *result)
{
    struct task *const task =
        mmap(NULL, sizeof *task, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (task == MAP_FAILED)
        return CRASH_GUARD_ABANDONED;
    *task = (struct task){.work = work, .context = context, .outcome = CRASH_GUARD_ABANDONED};
    const pid_t child = fork();
    if (child == 0) {
        have_timer = false; /* timers are not inherited */
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        task->outcome = crash_guard_run(run_task, task, milliseconds);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    /* A sanitizer exits where the work would have crashed. */
    const enum crash_guard_outcome outcome =
        WIFEXITED(status) && WEXITSTATUS(status) != 0 ? CRASH_GUARD_CRASHED : task->outcome;
    *result = task->result;
    munmap(task, sizeof *task);
    return outcome;
}

void crash_guard_abandon(void)
{
    if (innermost)
        siglongjmp(*innermost, CRASH_GUARD_ABANDONED);
}
