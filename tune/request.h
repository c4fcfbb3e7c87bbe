/* What the user asks of a tune. */
#ifndef MLCC_TUNE_REQUEST_H
#define MLCC_TUNE_REQUEST_H

#include "measure/interval.h"
#include "measure/request.h"
#include "tune/search/search_state.h"

struct tune_progress {
    const char *stage;
    double seconds_left;
    size_t builds;
    struct interval best; /* all zeros until something has been measured */
};

struct tune_request {
    struct measure_request measure; /* its project is that of the current folder */
    double budget;                  /* seconds; 0 to fit it to the build and the workloads */
    double most_size;               /* as a factor of the plain build's; may be INFINITY */
    double most_memory;             /* the same for the peak memory; 0 for memory_limit_kb() */
    struct consent consent;
    bool pgo, lto;         /* whether each may be tried */
    struct strings stages; /* the keys of those that may run, as in tune/stages.h; empty for all */
    const char *instruction_set; /* that the code may require, such as "x86-64-v3"; or NULL */
    bool refresh;                /* start from the project's plan; see tune/refresh.h */
    enum strategy strategy;
    uint64_t seed;
    void (*show)(const struct tune_progress *progress); /* called often */
    void (*announce)(const char *sentence); /* for what the user should know at the start */
};

#endif
