/* A reaper is a process that runs one child, and sees to it that nothing which the child starts is
 * left running. It is a "child subreaper", so the kernel makes it the parent of every orphan below
 * it, whatever process group, session or environment the orphan has. */
#ifndef MLCC_BASE_PROCESS_REAPER_H
#define MLCC_BASE_PROCESS_REAPER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

/* How the reaper's child ended. */
struct child_exit {
    int status; /* as from wait() */
    struct rusage usage;
    uint64_t peak_kb; /* the highest of all the processes that were waited for */
    double wall_seconds;
};

enum reaper_fork_result { REAPER_FAILED, REAPER_CHILD, REAPER_FINISHED };

/* Makes this process a reaper, and forks. The child gets REAPER_CHILD at once, with all signals
 * blocked. The reaper gets REAPER_FINISHED, and `child_exit` filled in, once the child has ended
 * and all else below it has been killed; it should then exit. With `waits_for_all`, those others
 * are waited for in place of being killed. If the reaper's own parent dies, it ends the child.
 * REAPER_FAILED leaves the cause in errno. */
enum reaper_fork_result reaper_fork(bool waits_for_all, struct child_exit *child_exit);

#endif
