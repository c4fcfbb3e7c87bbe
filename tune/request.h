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
    double budget;                  /* seconds */
    double most_size;               /* as a factor of the plain build's; may be INFINITY */
    bool pgo, lto;                  /* whether each may be tried */
    bool refresh;                   /* start from the project's plan; see tune/refresh.h */
    enum strategy strategy;
    uint64_t seed;
    void (*show)(const struct tune_progress *progress); /* called often */
};

#endif
