/* Counts what a workload's programs allocate, with the preloaded integration/memory_counter/. A
 * static program cannot be counted. */
#ifndef MLCC_MEASURE_RUN_MEMORY_COUNTER_H
#define MLCC_MEASURE_RUN_MEMORY_COUNTER_H

#include "base/memory_report.h"
#include "base/process/child.h"

struct program_memory {
    const char *path;
    struct memory_use use;
};

struct programs_memory {
    struct program_memory *items;
    size_t count;
};

/* Has the child's processes add their reports to the file at `path`. */
void memory_counter_attach(struct child *child, const char *path);

/* What has been reported there for each program, in the arena. Removes the file. */
struct programs_memory memory_counter_read(const char *path);

#endif
