/* Samples where a process and its children spend their CPU time, with perf_event_open on the
 * software clock: it needs no hardware counters, and no privilege for one's own processes. */
#ifndef MLCC_LEARN_MEASURE_SAMPLER_H
#define MLCC_LEARN_MEASURE_SAMPLER_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct sample {
    const char *file; /* the program or library, or NULL if unknown */
    uint64_t offset;  /* in that file */
};

struct samples {
    struct sample *items;
    size_t count;
};

struct sampler;

/* `pid` must be pinned to `cpu`. Sampling begins at its next exec. NULL if the kernel refuses. */
struct sampler *sampler_open(pid_t pid, int cpu);
/* Empties the kernel's buffer, which holds about a second. */
void sampler_drain(struct sampler *sampler);
struct samples sampler_close(struct sampler *sampler);

#endif
