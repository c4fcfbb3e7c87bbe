/* A process that outlives a tune that is killed, to replay its undo log at once. */
#ifndef MLCC_MEASURE_WORKSPACE_WATCHDOG_H
#define MLCC_MEASURE_WORKSPACE_WATCHDOG_H

#include "measure/workspace/session.h"

#include <sys/types.h>

struct watchdog {
    pid_t pid;
    int pipe; /* the watchdog acts when no process has this open any more */
};

/* The watchdog shares the locks that this process holds. On failure, sets the last error. */
bool watchdog_start(const struct session *session, struct watchdog *watchdog);
/* Lets the watchdog replay what is left of the log, and waits for it. In a process that was forked
 * from the one that started it, this only closes the pipe. */
void watchdog_stop(const struct watchdog *watchdog);

#endif
