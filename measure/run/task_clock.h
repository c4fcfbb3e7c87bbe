/* Counts the CPU time of a process and of all that it starts, however those end. */
#ifndef MLCC_MEASURE_RUN_TASK_CLOCK_H
#define MLCC_MEASURE_RUN_TASK_CLOCK_H

#include <sys/types.h>

/* Call before the process has a child. Returns a descriptor, which the caller closes, or 0 if the
 * system refuses perf_event_open. */
int task_clock_open(pid_t pid);
/* The seconds so far, or 0 without a descriptor. */
double task_clock_read(int clock);

#endif
