/* A fork of this process that carries on with its work, and either finishes it or gives up. */
#ifndef MLCC_TUNE_WORKER_H
#define MLCC_TUNE_WORKER_H

#include <stdbool.h>
#include <sys/types.h>

struct worker {
    pid_t pid; /* 0 in the worker itself */
    int note;  /* a file for its reason to give up */
};

/* Returns in both processes. The worker is killed if its parent dies. On failure, sets the last
 * error. */
bool worker_start(struct worker *worker);
/* In the worker: ends it, and hands `reason`, which is not empty, to its parent. */
_Noreturn void worker_give_up(const struct worker *worker, const char *reason);
/* In the parent: waits for the worker, and passes a request to stop on to it. Returns its reason to
 * give up, or NULL if it did not. `status` gets how it ended, as from wait(). */
const char *worker_wait(const struct worker *worker, int *status);

#endif
