/* Child processes. A child inherits the signal state, limits and descriptors that this process did,
 * stays in its process group and is killed if this process is. Call signals_take() before using
 * this module. */
#ifndef MLCC_BASE_PROCESS_CHILD_H
#define MLCC_BASE_PROCESS_CHILD_H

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
    int shared[4];        /* descriptors that the child inherits; 0 is an unused slot */
    double time_limit;    /* seconds; 0 for none */
    bool start_paused;    /* the child forks, but does not exec until child_release() */
    bool no_kill_timeout; /* once told to stop, it is never killed for being slow to exit */
    /* When the child ends, or this process dies, every process that the child started is killed
     * too. `pid` is then that of an intermediate process (see base/process/reaper.h), whose CPU
     * affinity and sampling the child inherits. */
    bool contained;
    /* A contained child counts as running until all that it started have ended too, as a daemon
     * must. Its status is then the first failure among them. */
    bool waits_for_all;
    /* The kernel counts the memory that a process had before its exec towards its peak. With this,
     * the child first frees its copy of the arena, which takes some of its time. */
    bool measures_peak;
    /* If set, the child calls this with `context` just before its exec. To prevent the exec, it
     * sets errno and returns false. */
    bool (*prepare)(const void *context);
    const void *context;
    /* If set, child_wait() calls this with `readable_context` whenever the descriptor `watched` has
     * something to read. */
    void (*on_readable)(void *context);
    void *readable_context;
    int watched;

    /* Known after child_start(). */
    pid_t pid;

    /* Known after child_wait(). */
    int status; /* as from wait() */
    bool timed_out;
    double cpu_seconds, wall_seconds;
    uint64_t
        peak_kb; /* the most memory of any one process, if it is contained and `measures_peak` */
    struct text output[2]; /* stdout and stderr */

    /* Private. */
    int capture[2], terminal, gate, reports;
};

/* A shell command whose output is captured, ready to start. */
struct child child_shell(const char *command);

/* Has the child load a shared library first, after any that it is already to preload. */
void child_preload(struct child *child, const char *library);

/* child_start() forks, and child_wait() waits for the end and fills in the results. Both fail,
 * setting the last error, if the program cannot be started. Starting also fails once this process
 * has been asked to stop; a request that comes later is passed on to the child and its
 * descendants. */
bool child_start(struct child *child);
bool child_wait(struct child *child);
/* Lets a `held` child exec, and restarts its clock. */
void child_release(struct child *child);

/* Whether a child that was started has ended, so that child_wait() would return at once. */
bool child_has_ended(const struct child *child);
/* Like child_wait(), but calls `tick` every 20 ms or so in the meantime. */
bool child_wait_ticking(struct child *child, void (*tick)(void *), void *context);

/* Starts and waits. True only if the child exits with status 0. */
bool child_run(struct child *child);
/* Whether a child that was waited for exited with status 0. If not, the last error says how it
 * ended and quotes the end of its captured stderr. */
bool child_succeeded(const struct child *child);

/* Writes the output that was kept from a child to this process's stdout and stderr. */
void child_replay(const struct child *child);

/* Replaces this process with the child. Returns only on failure, with errno set. */
void child_exec(const struct child *child);

/* Ends this process the way that the wait() status says. */
_Noreturn void child_exit_like(int status);

#endif
