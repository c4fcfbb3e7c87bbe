/* Contains crashes and hangs. A damaged memory-mapped database raises SIGBUS or aborts, and a lock
 * held by a stopped process never comes; neither may take a build down. */
#ifndef MLCC_BASE_PROCESS_CRASH_GUARD_H
#define MLCC_BASE_PROCESS_CRASH_GUARD_H

enum crash_guard_outcome {
    CRASH_GUARD_FINISHED,
    CRASH_GUARD_CRASHED,
    CRASH_GUARD_TIMED_OUT,
    CRASH_GUARD_ABANDONED
};

/* Calls `work` with `context`, for at most `milliseconds` unless that is 0, and returns how it
 * ended. Guards nest, but only one at a time may have a limit. Unless it finished, whatever `work`
 * was changing must not be touched again. Call signals_take() first. */
enum crash_guard_outcome crash_guard_run(void (*work)(void *), void *context,
                                         unsigned milliseconds);

/* Makes the innermost crash_guard_run() return CRASH_GUARD_ABANDONED. Returns only if there is
 * none. */
void crash_guard_abandon(void);

/* Like crash_guard_run(), but in a child process, for work that may corrupt the heap or leave a
 * lock held. Only the value that `work` returns comes back, in `result`, and its stderr is
 * discarded. If no child can be started, the outcome is CRASH_GUARD_ABANDONED. */
enum crash_guard_outcome crash_guard_run_apart(int (*work)(void *), void *context,
                                               unsigned milliseconds, int *result);

#endif
