/* Preloaded into a workload, to count its allocations and to report them with its page faults and
 * its peak memory; see base/memory_report.h. A server may never exit in the ordinary way, so a
 * process also reports whenever it has allocated twice as much as at its last report. */
#include "base/memory_report.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A thread adds to the total only this often, and an allocation counts once more for each page. */
enum { BATCH = 1024, PAGE = 4096, FIRST_REPORT = 4 * BATCH };

static void *(*next_malloc)(size_t);
static void *(*next_calloc)(size_t, size_t);
static void *(*next_realloc)(void *, size_t);

static char reports_path[PATH_MAX];
static _Atomic uint64_t allocations, activity, next_report = FIRST_REPORT;
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    size_t allocations, activity;
} pending;

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

/* getrusage() would count the memory of the program that the process was before its exec. */
static uint64_t peak_kb(void)
{
    char status[2048] = "";
    const int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    const char *const line =
        read(fd, status, sizeof status - 1) > 0 ? strstr(status, "VmHWM:") : NULL;
    close(fd);
    return line ? strtoull(line + strlen("VmHWM:"), NULL, 10) : 0;
}

/* The program may overwrite its environment. */
__attribute__((constructor)) static void start(void)
{
    const char *const path = getenv(MEMORY_REPORT_VARIABLE);
    snprintf(reports_path, sizeof reports_path, "%s", path ? path : "");
}

/* A process that has allocated so little is not worth a report. */
__attribute__((destructor)) static void report(void)
{
    const int saved = errno;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    const int fd = (uint64_t)usage.ru_minflt + activity < BATCH
                       ? -1
                       : open(reports_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd >= 0) {
        struct memory_report own = {
            .process = (uint64_t)getpid(),
            .use = {allocations, (uint64_t)usage.ru_minflt, peak_kb(),
                    microseconds(usage.ru_utime) + microseconds(usage.ru_stime)}};
        if (readlink("/proc/self/exe", own.program, sizeof own.program - 1) > 0)
            (void)!write(fd, &own, sizeof own);
        close(fd);
    }
    errno = saved;
}

__attribute__((noinline)) static void add_pending(void)
{
    allocations += pending.allocations;
    const uint64_t total = atomic_fetch_add(&activity, pending.activity) + pending.activity;
    pending.allocations = pending.activity = 0;
    if (total >= next_report) {
        next_report = 2 * total;
        report();
    }
}

static void count(size_t size)
{
    if (!next_malloc) {
        *(void **)&next_calloc = dlsym(RTLD_NEXT, "calloc");
        *(void **)&next_realloc = dlsym(RTLD_NEXT, "realloc");
        *(void **)&next_malloc = dlsym(RTLD_NEXT, "malloc");
    }
    pending.allocations++;
    pending.activity += 1 + size / PAGE;
    if (pending.activity >= BATCH)
        add_pending();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t size)
{
    count(size);
    return next_malloc(size);
}

void *calloc(size_t number, size_t size)
{
    count(number * size);
    return next_calloc(number, size);
}

void *realloc(void *block, size_t size)
{
    count(0);
    return next_realloc(block, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
