/* A sampling profiler that is preloaded into a workload. At each tick of a timer it records the
 * address that is running, and it sends those to mlcc in the batches of base/timer_batch.h. It uses
 * the monotonic clock, because the clocks of CPU time tick only 250 times a second. */
#include "base/timer_batch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* SIGURG is ignored by default, so one that is pending across an exec does no harm. */
enum { TICK = SIGURG, PERIOD_NS = 247000, MOST_ADDRESSES = 512, MOST_MAPS_BYTES = 1 << 18 };

static int output = -1;
static uint64_t output_inode;
static pid_t owner;
static timer_t timer;
static uint64_t addresses[MOST_ADDRESSES];
static uint32_t count;

static void send_batch(void)
{
    static char maps[MOST_MAPS_BYTES];
    struct timer_batch batch = {count, 0};
    count = 0;
    const int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    for (ssize_t got;
         (got = read(fd, maps + batch.maps_length, sizeof maps - batch.maps_length)) > 0;)
        batch.maps_length += (uint32_t)got;
    close(fd);
    const struct iovec parts[] = {{&batch, sizeof batch},
                                  {addresses, batch.count * sizeof *addresses},
                                  {maps, batch.maps_length}};
    struct stat status;
    if (fstat(output, &status) != 0 || status.st_ino != output_inode ||
        writev(output, parts, 3) < 0)
        output = -1;
}

static uint64_t address_in(const ucontext_t *context)
{
#if defined __x86_64__
    return (uint64_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined __aarch64__
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static void on_tick(int number, siginfo_t *info, void *context)
{
    (void)number;
    const int saved = errno;
    if (info->si_code == SI_TIMER)
        addresses[count++] = address_in(context);
    if (count == MOST_ADDRESSES)
        send_batch();
    errno = saved;
}

static int is_not_the_systems(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    char path[PATH_MAX];
    return realpath(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", path) &&
           !strstr(path, "/mlcc/timer.so") && strncmp(path, "/lib", 4) != 0 &&
           strncmp(path, "/bin/", 5) != 0 && strncmp(path, "/usr/lib", 8) != 0 &&
           strncmp(path, "/usr/bin/", 9) != 0;
}

/* A process that has loaded only the system's own files, such as a shell or a tool around the
 * program, is not sampled. */
__attribute__((constructor)) static void start(void)
{
    char *setting = getenv(TIMER_VARIABLE);
    if (!setting || !dl_iterate_phdr(is_not_the_systems, NULL))
        return;
    output = (int)strtol(setting, &setting, 10);
    output_inode = strtoull(setting, NULL, 10);
    const struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK};
    event._sigev_un._tid = getpid();
    const struct itimerspec period = {{0, PERIOD_NS}, {0, PERIOD_NS}};
    if (sigaction(TICK, &action, NULL) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) {
        owner = getpid();
        timer_settime(timer, 0, &period, NULL);
    }
}

__attribute__((destructor)) static void stop(void)
{
    if (owner != getpid())
        return;
    timer_delete(timer);
    send_batch();
}
