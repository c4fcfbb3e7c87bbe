#include "measure/run/task_clock.h"

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

int task_clock_open(pid_t pid)
{
    /* An ordinary user must exclude the kernel, but this clock counts its time all the same. */
    struct perf_event_attr request = {.size = sizeof request,
                                      .type = PERF_TYPE_SOFTWARE,
                                      .config = PERF_COUNT_SW_TASK_CLOCK,
                                      .inherit = 1,
                                      .exclude_kernel = 1,
                                      .exclude_hv = 1};
    const long fd = syscall(SYS_perf_event_open, &request, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return fd > 0 ? (int)fd : 0;
}

double task_clock_read(int clock)
{
    uint64_t nanoseconds = 0;
    return clock && read(clock, &nanoseconds, sizeof nanoseconds) > 0 ? 1e-9 * (double)nanoseconds
                                                                      : 0;
}
