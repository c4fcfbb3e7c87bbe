/* Finds processes through /proc, and signals them. */
#ifndef MLCC_BASE_PROCESS_DESCENDANTS_H
#define MLCC_BASE_PROCESS_DESCENDANTS_H

#include <stdbool.h>
#include <sys/types.h>

struct processes {
    pid_t *items; /* in the arena */
    size_t count;
};

/* `root` and every process below it, each after its parent. */
struct processes descendants_list(pid_t root);
/* The CPU time that those processes have used so far, with that of their children that have ended.
 */
double descendants_cpu_seconds(pid_t root);

/* Signals our own child `root` and every process below it. GCC's driver does not pass signals on,
 * and a separate process group would hide the compiler from the terminal's job control. */
void descendants_signal(pid_t root, int number);

/* Like descendants_signal(), but spares `root` itself. */
void descendants_signal_below(pid_t root, int number);

/* Kills every process that has `marker`, which is "NAME=VALUE", in its environment, and waits up to
 * a second for them to go. This finds descendants whose parent and reaper have both died. */
void processes_kill_marked(const char *marker);

#endif
