/* Contains crashes and hangs. A damaged memory-mapped database raises SIGBUS or aborts, and a lock
 * held by a stopped process never comes; neither may take a build down. */
#ifndef MLCC_BASE_CRASH_GUARD_H
#define MLCC_BASE_CRASH_GUARD_H

enum crash_guard_outcome {
    CRASH_GUARD_FINISHED,
    CRASH_GUARD_CRASHED,
    CRASH_GUARD_TIMED_OUT,
    CRASH_GUARD_ABANDONED
};

/* Runs `work`, for at most `milliseconds` unless that is 0. Guards nest, but only one at a time may
 * have a limit. Unless it finished, whatever `work` was changing must not be touched again.
 * Needs signals_take(). */
enum crash_guard_outcome crash_guard_run(void (*work)(void *), void *context,
                                         unsigned milliseconds);

/* Leaves the innermost crash_guard_run(). Returns only if there is none. */
void crash_guard_abandon(void);

/* The same in a child process, for work that may spoil the heap or leave a lock held. Nothing but
 * `result` comes back, and its stderr goes nowhere. With no child, it counts as abandoned. */
enum crash_guard_outcome crash_guard_run_apart(int (*work)(void *), void *context,
                                               unsigned milliseconds, int *result);

#endif
