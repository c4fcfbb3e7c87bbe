/* The samples of a run, and the memory mappings that turn an address into a place in a file. */
#ifndef MLCC_MEASURE_RUN_SAMPLES_H
#define MLCC_MEASURE_RUN_SAMPLES_H

#include <stddef.h>
#include <stdint.h>

enum sampling {
    SAMPLING_NONE,
    SAMPLING_TIMER,
    SAMPLING_PERF,
    SAMPLING_PERF_FINE, /* slows the program, so only for where no figure is reported */
};

struct sample {
    const char *file; /* the program or library, or NULL if unknown */
    uint64_t offset;  /* in that file */
};

struct samples {
    struct sample *items;
    size_t count;
    size_t in_threads; /* how many were not on a process's first thread */
};

/* Part of a file in a process's memory. */
struct mapping {
    uint32_t pid;
    uint64_t start, length, offset;
    const char *file;
};

/* Returns the file and offset of an address in a process. A later mapping hides an earlier one. */
struct sample sample_locate(const struct mapping *mappings, size_t count, uint32_t pid,
                            uint64_t address);

/* "perf_event_open", "timer" or "none". */
const char *sampling_name(enum sampling sampling);

#endif
