#include "learn/measure/sampler.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* About 8 kHz, and no divisor of a scheduler tick. */
enum { PERIOD_NS = 123000, BUFFER_BYTES = 256 << 10 };

struct mapping {
    uint32_t pid;
    uint64_t start, length, offset;
    const char *file;
};

struct sampler {
    int fd;
    size_t page_size;
    struct perf_event_mmap_page *control; /* the ring follows this page */
    struct mapping *mappings;             /* a later one hides an earlier one */
    size_t mapping_count;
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

struct sampler *sampler_open(pid_t pid, int cpu)
{
    struct perf_event_attr request = {
        .size = sizeof request,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = PERIOD_NS,
        .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID,
        .disabled = 1,
        .enable_on_exec = 1,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .mmap = 1,
        .task = 1,
    };
    struct sampler *const sampler = arena_alloc(1, sizeof *sampler);
    sampler->page_size = (size_t)sysconf(_SC_PAGESIZE);
    sampler->fd = (int)syscall(SYS_perf_event_open, &request, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    if (sampler->fd >= 0) {
        sampler->control = mmap(NULL, sampler->page_size + BUFFER_BYTES, PROT_READ | PROT_WRITE,
                                MAP_SHARED, sampler->fd, 0);
        if (sampler->control != MAP_FAILED)
            return sampler;
    }
    error_set(
        "cannot profile with perf_event_open: %s; it needs kernel.perf_event_paranoid at 2 or less",
        strerror(errno));
    if (sampler->fd >= 0)
        close(sampler->fd);
    return NULL;
}

static struct sample locate(const struct sampler *sampler, uint32_t pid, uint64_t address)
{
    for (size_t i = sampler->mapping_count; i > 0; i--) {
        const struct mapping *const mapping = &sampler->mappings[i - 1];
        if (mapping->pid == pid && address - mapping->start < mapping->length)
            return (struct sample){mapping->file, address - mapping->start + mapping->offset};
    }
    return (struct sample){0};
}

static void inherit_mappings(struct sampler *sampler, uint32_t parent, uint32_t child)
{
    for (size_t i = 0, count = sampler->mapping_count; i < count; i++) {
        struct mapping copy = sampler->mappings[i];
        if (copy.pid == parent) {
            copy.pid = child;
            *ARENA_PUSH(sampler->mappings, sampler->mapping_count) = copy;
        }
    }
}

static void take_event(struct sampler *sampler, const union event *event)
{
    if (event->header.type == PERF_RECORD_SAMPLE) {
        const struct sample sample = locate(sampler, event->sample.pid, event->sample.address);
        *ARENA_PUSH(sampler->samples.items, sampler->samples.count) = sample;
    } else if (event->header.type == PERF_RECORD_MMAP) {
        *ARENA_PUSH(sampler->mappings, sampler->mapping_count) = (struct mapping){
            event->map.pid, event->map.start, event->map.length, event->map.offset,
            string_slice(event->map.file, strnlen(event->map.file, sizeof event->map.file))};
    } else if (event->header.type == PERF_RECORD_FORK && event->fork.pid != event->fork.parent) {
        inherit_mappings(sampler, event->fork.parent, event->fork.pid);
    }
}

static void copy_from_ring(const struct sampler *sampler, uint64_t position, void *to,
                           size_t length)
{
    const char *const ring = (const char *)sampler->control + sampler->page_size;
    const size_t start = position % BUFFER_BYTES;
    const size_t first = length < BUFFER_BYTES - start ? length : BUFFER_BYTES - start;
    memcpy(mempcpy(to, ring + start, first), ring, length - first);
}

void sampler_drain(struct sampler *sampler)
{
    const uint64_t head = __atomic_load_n(&sampler->control->data_head, __ATOMIC_ACQUIRE);
    union event event;
    for (uint64_t tail = sampler->control->data_tail; tail < head; tail += event.header.size) {
        copy_from_ring(sampler, tail, &event, sizeof event.header);
        copy_from_ring(sampler, tail, &event,
                       event.header.size < sizeof event ? event.header.size : sizeof event);
        take_event(sampler, &event);
    }
    __atomic_store_n(&sampler->control->data_tail, head, __ATOMIC_RELEASE);
}

struct samples sampler_close(struct sampler *sampler)
{
    sampler_drain(sampler);
    munmap(sampler->control, sampler->page_size + BUFFER_BYTES);
    close(sampler->fd);
    return sampler->samples;
}
