/* A fork of this process that does some of its work, and may hand back a message. */
#ifndef MLCC_BASE_PROCESS_WORKER_H
#define MLCC_BASE_PROCESS_WORKER_H

#include "base/text.h"

#include <sys/types.h>

struct worker {
    pid_t pid;   /* 0 in the worker itself */
    int message; /* a file */
};

/* Returns in both processes. The worker is killed if its parent dies. On failure, sets the last
 * error. */
bool worker_start(struct worker *worker);
/* In the worker: hands the bytes to its parent, and ends. */
_Noreturn void worker_reply(const struct worker *worker, const void *bytes, size_t length);
/* In the parent: waits for the worker, and passes a request to stop on to it. Appends its message,
 * if it left one, to `message`. Returns how it ended, as from wait(). */
int worker_wait(const struct worker *worker, struct text *message);

#endif
