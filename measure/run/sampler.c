#include "measure/run/sampler.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256 << 10 };

/* The kernel follows a process's children only with a buffer for each core. */
struct ring {
    int fd;
    struct perf_event_mmap_page *control; /* the buffer follows this page */
    uint64_t head;
};

struct fork_event {
    uint32_t pid, parent;
};

struct sampler {
    size_t page_size;
    struct ring *rings;
    struct mapping *mappings;
    struct fork_event *forks;
    size_t ring_count, mapping_count, fork_count;
    struct samples samples;
};

/* The records that we ask for, as perf_event_open(2) lays them out. */
union event {
    struct perf_event_header header;
    struct {
        struct perf_event_header header;
        uint64_t address;
        uint32_t pid, tid;
    } sample;
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        uint64_t start, length, offset;
        char file[4096];
    } map;
    struct {
        struct perf_event_header header;
        uint32_t pid, parent;
    } fork;
};

static bool open_ring(struct sampler *sampler, pid_t pid, int cpu, bool fine)
{
    struct perf_event_attr request = {
        .size = sizeof request,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = fine ? SAMPLER_FINE_PERIOD_NS : SAMPLER_PERIOD_NS,
        .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID,
        .disabled = 1,
        .enable_on_exec = 1,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .mmap = 1,
        .task = 1,
    };
    const int fd = (int)syscall(SYS_perf_event_open, &request, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    void *const memory = fd < 0 ? MAP_FAILED
                                : mmap(NULL, sampler->page_size + BUFFER_BYTES,
                                       PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory != MAP_FAILED) {
        *ARENA_PUSH(sampler->rings, sampler->ring_count) = (struct ring){fd, memory, 0};
        return true;
    }
    error_set(
        "cannot profile with perf_event_open: %s; it needs kernel.perf_event_paranoid at 2 or less",
        strerror(errno));
    if (fd >= 0)
        close(fd);
    return false;
}

struct sampler *sampler_open(pid_t pid, bool fine)
{
    struct sampler *const sampler = arena_alloc(1, sizeof *sampler);
    sampler->page_size = (size_t)sysconf(_SC_PAGESIZE);
    cpu_set_t allowed;
    bool done = sched_getaffinity(pid, sizeof allowed, &allowed) == 0 ||
                error_from_errno("read", "the cores allowed");
    for (int cpu = 0; done && cpu < CPU_SETSIZE; cpu++)
        done = !CPU_ISSET((size_t)cpu, &allowed) || open_ring(sampler, pid, cpu, fine);
    if (!done)
        sampler_close(sampler);
    return done ? sampler : NULL;
}

bool sampler_is_allowed(void)
{
    struct sampler *const sampler = sampler_open(0, false);
    if (sampler)
        sampler_close(sampler);
    return sampler != NULL;
}

/* A process that has only forked runs in its parent's mappings. */
static struct sample locate(const struct sampler *sampler, uint32_t pid, uint64_t address)
{
    struct sample sample = sample_locate(sampler->mappings, sampler->mapping_count, pid, address);
    for (size_t i = sampler->fork_count; !sample.file && i > 0; i--) {
        if (sampler->forks[i - 1].pid == pid) {
            pid = sampler->forks[i - 1].parent;
            sample = sample_locate(sampler->mappings, sampler->mapping_count, pid, address);
        }
    }
    return sample;
}

static void take_event(struct sampler *sampler, const union event *event)
{
    if (event->header.type == PERF_RECORD_SAMPLE) {
        const struct sample sample = locate(sampler, event->sample.pid, event->sample.address);
        *ARENA_PUSH(sampler->samples.items, sampler->samples.count) = sample;
        sampler->samples.in_threads += event->sample.tid != event->sample.pid;
    } else if (event->header.type == PERF_RECORD_MMAP) {
        *ARENA_PUSH(sampler->mappings, sampler->mapping_count) = (struct mapping){
            event->map.pid, event->map.start, event->map.length, event->map.offset,
            string_slice(event->map.file, strnlen(event->map.file, sizeof event->map.file))};
    } else if (event->header.type == PERF_RECORD_FORK && event->fork.pid != event->fork.parent) {
        *ARENA_PUSH(sampler->forks, sampler->fork_count) =
            (struct fork_event){event->fork.pid, event->fork.parent};
    }
}

static void copy_from_ring(const char *buffer, uint64_t position, void *to, size_t length)
{
    const size_t start = position % BUFFER_BYTES;
    const size_t first = length < BUFFER_BYTES - start ? length : BUFFER_BYTES - start;
    memcpy(mempcpy(to, buffer + start, first), buffer, length - first);
}

/* Takes either the ring's samples or its other events. */
static void read_ring(struct sampler *sampler, const struct ring *ring, bool samples)
{
    const char *const buffer = (const char *)ring->control + sampler->page_size;
    union event event;
    for (uint64_t tail = ring->control->data_tail; tail < ring->head; tail += event.header.size) {
        copy_from_ring(buffer, tail, &event, sizeof event.header);
        if ((event.header.type == PERF_RECORD_SAMPLE) != samples)
            continue;
        copy_from_ring(buffer, tail, &event,
                       event.header.size < sizeof event ? event.header.size : sizeof event);
        take_event(sampler, &event);
    }
}

/* A file may be mapped on one core and run on another, so all mappings are read first. */
void sampler_drain(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->ring_count; i++) {
        struct ring *const ring = &sampler->rings[i];
        ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
        read_ring(sampler, ring, false);
    }
    for (size_t i = 0; i < sampler->ring_count; i++) {
        const struct ring *const ring = &sampler->rings[i];
        read_ring(sampler, ring, true);
        __atomic_store_n(&ring->control->data_tail, ring->head, __ATOMIC_RELEASE);
    }
}

void sampler_discard(struct sampler *sampler)
{
    sampler_drain(sampler);
    sampler->samples = (struct samples){0};
}

struct samples sampler_close(struct sampler *sampler)
{
    sampler_drain(sampler);
    for (size_t i = 0; i < sampler->ring_count; i++) {
        munmap(sampler->rings[i].control, sampler->page_size + BUFFER_BYTES);
        close(sampler->rings[i].fd);
    }
    return sampler->samples;
}
