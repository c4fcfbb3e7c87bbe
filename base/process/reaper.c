#include "base/process/reaper.h"

#include "base/clock.h"
#include "base/process/descendants.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PARENT_DIED = SIGUSR1 };

/* Once the parent has died, the child gets a second in which to remove half-written files. */
static void wait_for_child(pid_t child, bool waits_for_all, struct child_exit *child_exit)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, PARENT_DIED);
    sigaddset(&awaited, SIGALRM);
    for (int first_failure = 0;;) {
        pid_t ended;
        while ((ended = wait4(-1, &child_exit->status, WNOHANG, &child_exit->usage)) > 0) {
            if ((uint64_t)child_exit->usage.ru_maxrss > child_exit->peak_kb)
                child_exit->peak_kb = (uint64_t)child_exit->usage.ru_maxrss;
            if (ended == child && !waits_for_all)
                return;
            first_failure = first_failure ? first_failure : child_exit->status;
        }
        if (ended < 0) {
            child_exit->status = first_failure;
            return;
        }
        const int number = sigwaitinfo(&awaited, NULL);
        if (number == PARENT_DIED) {
            descendants_signal_below(getpid(), SIGTERM);
            alarm(1);
        } else if (number == SIGALRM) {
            descendants_signal_below(getpid(), SIGKILL);
        }
    }
}

/* A process may fork while it is being found, so this repeats until there is no child. One that
 * has changed its user cannot be killed, and is given up on. */
static void kill_leftovers(void)
{
    for (int tries = 0; tries < 1000; tries++) {
        pid_t ended;
        while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
            continue;
        if (ended < 0)
            return;
        descendants_signal_below(getpid(), SIGKILL);
        usleep(2000);
    }
}

enum reaper_fork_result reaper_fork(bool waits_for_all, struct child_exit *child_exit)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, PARENT_DIED) != 0)
        return REAPER_FAILED;
    const double started = clock_seconds();
    const pid_t child = fork();
    if (child < 0)
        return REAPER_FAILED;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return REAPER_CHILD;
    }
    /* The child stays under the terminal's job control. The reaper must survive a kill of the job.
     */
    setpgid(0, 0);
    wait_for_child(child, waits_for_all, child_exit);
    child_exit->wall_seconds = clock_seconds() - started;
    kill_leftovers();
    return REAPER_FINISHED;
}
