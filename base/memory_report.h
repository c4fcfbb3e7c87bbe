/* What integration/memory_counter/ tells the command that preloaded it. */
#ifndef MLCC_BASE_MEMORY_REPORT_H
#define MLCC_BASE_MEMORY_REPORT_H

#include <stdint.h>

/* Names a file that exists. Each process appends reports to it, and its last one counts. */
#define MEMORY_REPORT_VARIABLE "MLCC_MEMORY_REPORTS"

/* For several processes: their sums, and the highest of their peaks. */
struct memory_use {
    uint64_t allocations, page_faults, peak_kb, cpu_us;
};

struct memory_report {
    uint64_t process; /* its id */
    struct memory_use use;
    char program[984]; /* its path; a report is made on the stack of any thread */
};

#endif
