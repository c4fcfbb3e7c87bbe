#include "base/process/worker.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/process/signals.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool worker_start(struct worker *worker)
{
    const pid_t parent = getpid();
    worker->message = file_anonymous();
    if (worker->message < 0)
        return false;
    worker->pid = fork();
    if (worker->pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return worker->pid >= 0 || error_from_errno("start", "a worker");
}

void worker_reply(const struct worker *worker, const void *bytes, size_t length)
{
    _exit(file_write_descriptor(worker->message, bytes, length) ? EXIT_SUCCESS : EXIT_FAILURE);
}

int worker_wait(const struct worker *worker, struct text *message)
{
    int status = 0;
    sigset_t mask;
    signals_block_for_wait(&mask);
    for (bool told = false; waitpid(worker->pid, &status, WNOHANG) == 0; sigsuspend(&mask))
        if (signals_interrupted() && !told)
            told = kill(worker->pid, signals_interrupted()) == 0;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    file_read_descriptor(worker->message, message);
    close(worker->message);
    return status;
}
