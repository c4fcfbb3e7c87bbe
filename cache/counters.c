#include "cache/counters.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/crash_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert((int)COUNTER_COUNT <= COUNTER_SLOTS && (int)REASON_COUNT <= COUNTER_SLOTS,
               "the counters file needs a new version");

static const char file_name[] = "counters-v1";

struct addition {
    struct counters *shared;
    const struct counters *amounts;
};

static void add_slots(uint64_t *shared, const uint64_t *amounts)
{
    for (size_t i = 0; i < COUNTER_SLOTS; i++) {
        uint64_t *const slot = &shared[i];
        if (amounts[i] > 0)
            __atomic_fetch_add(slot, amounts[i], __ATOMIC_RELAXED);
    }
}

static void add_mapped(void *context)
{
    const struct addition *const addition = context;
    add_slots(addition->shared->of, addition->amounts->of);
    add_slots(addition->shared->reasons, addition->amounts->reasons);
}

static int open_counters(const char *directory)
{
    const char *const path = path_join(directory, file_name);
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0 && errno == ENOENT && directory_make(directory))
        fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0600);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && (status.st_size >= (off_t)sizeof(struct counters) ||
                                               ftruncate(fd, sizeof(struct counters)) == 0)))
        return fd;
    close(fd);
    return -1;
}

void counters_add(const struct settings *settings, const struct counters *amounts)
{
    const char *const directory = settings_cache_directory(settings);
    const int fd = directory ? open_counters(directory) : -1;
    if (fd < 0)
        return;
    void *const shared = mmap(NULL, sizeof *amounts, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (shared == MAP_FAILED)
        return;
    /* On a full disk, the first write to the page raises SIGBUS. */
    crash_guard_run(add_mapped, &(struct addition){shared, amounts}, 0);
    munmap(shared, sizeof *amounts);
}

bool counters_read(const struct settings *settings, struct counters *counters)
{
    *counters = (struct counters){0};
    const char *const directory = settings_cache_directory(settings);
    struct text contents = {0};
    if (!directory)
        return true;
    if (!file_read(path_join(directory, file_name), &contents))
        return errno == ENOENT;
    memcpy(counters, contents.data,
           contents.length < sizeof *counters ? contents.length : sizeof *counters);
    return true;
}

bool counters_zero(const struct settings *settings)
{
    const char *const directory = settings_cache_directory(settings);
    return !directory || directory_remove(path_join(directory, file_name));
}

uint64_t counters_total(const struct counters *counters, bool trouble)
{
    uint64_t total = 0;
    for (enum reason i = 0; i < REASON_COUNT; i++)
        total += reason_is_fallback(i) == trouble ? counters->reasons[i] : 0;
    return total;
}
