#include "tune/worker.h"

#include "base/error.h"
#include "base/file.h"
#include "base/signals.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool worker_start(struct worker *worker)
{
    const pid_t parent = getpid();
    worker->note = file_anonymous();
    if (worker->note < 0)
        return false;
    worker->pid = fork();
    if (worker->pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return worker->pid >= 0 || error_from_errno("start", "the tune's worker");
}

void worker_give_up(const struct worker *worker, const char *reason)
{
    file_write_descriptor(worker->note, reason, strlen(reason));
    _exit(EXIT_FAILURE);
}

const char *worker_wait(const struct worker *worker, int *status)
{
    sigset_t mask;
    signals_block_for_wait(&mask);
    for (bool told = false; waitpid(worker->pid, status, WNOHANG) == 0; sigsuspend(&mask))
        if (signals_interrupted() && !told)
            told = kill(worker->pid, signals_interrupted()) == 0;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    struct text reason = {0};
    file_read_descriptor(worker->note, &reason);
    close(worker->note);
    return reason.length > 0 ? reason.data : NULL;
}
