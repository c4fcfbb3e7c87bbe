/* Child processes. A child inherits the signal state, limits and descriptors that this process did,
 * stays in its process group and is killed if this process is. Needs signals_take(). */
#ifndef MLCC_BASE_CHILD_H
#define MLCC_BASE_CHILD_H

#include "base/text.h"

#include <sys/types.h>

enum child_streams {
    STREAMS_INHERITED,
    /* Output is kept for child_replay(). The child sees a terminal where this process has one, and
     * one file where stdout and stderr are one, so it prints exactly what it would have. */
    STREAMS_DEFERRED,
    /* Output is kept for this process to read, and input is empty. */
    STREAMS_CAPTURED,
};

struct child {
    /* Set by the caller. */
    const char *path;
    struct strings arguments;   /* from argv[0] */
    struct strings environment; /* changes: "NAME=VALUE" sets, "NAME" removes */
    enum child_streams streams;
    int shared[3];     /* descriptors to hand down; 0 is an unused slot */
    double time_limit; /* seconds; 0 for none */
    bool held;         /* do not exec until child_release() */
    bool unhurried;    /* once told to stop, it may take as long as it likes */
    /* When it ends, or this process dies, every process that it started is killed too. `pid` is
     * then that of its reaper, from which it inherits its cores and its sampling. */
    bool contained;
    /* If set, the child calls this just before its exec. It sets errno if it fails. */
    bool (*prepare)(const void *context);
    const void *context;

    /* Known after child_start(). */
    pid_t pid;

    /* Known after child_wait(). */
    int status; /* as from wait() */
    bool timed_out;
    double cpu_seconds, wall_seconds;
    struct text output[2]; /* stdout and stderr */

    /* Private. */
    int capture[2], terminal, gate, reports;
};

/* A shell command whose output is captured, ready to start. */
struct child child_shell(const char *command);

/* Both fail, setting the last error, if the program cannot be started. Starting also fails once
 * this process has been asked to stop; a request that comes later is passed on to the child and
 * its descendants. */
bool child_start(struct child *child);
bool child_wait(struct child *child);
void child_release(struct child *child);

/* Like child_wait(), but calls `tick` every 20 ms or so in the meantime. */
bool child_wait_ticking(struct child *child, void (*tick)(void *), void *context);

/* Starts and waits. True only if the child exits with status 0. */
bool child_run(struct child *child);
/* Whether a child that was waited for exited with status 0. If not, the last error says how it
 * ended and quotes the end of its captured stderr. */
bool child_succeeded(const struct child *child);

void child_replay(const struct child *child);

/* Replaces this process with the child. Returns only on failure, with errno set. */
void child_exec(const struct child *child);

/* Ends this process the way that the wait() status says. */
_Noreturn void child_exit_like(int status);

#endif
