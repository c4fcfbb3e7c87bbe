/* Reads and makes the files of `perf record`, through perf itself. Failures set the last error. */
#ifndef MLCC_MEASURE_RUN_PERF_DATA_H
#define MLCC_MEASURE_RUN_PERF_DATA_H

#include "base/text.h"
#include "measure/run/samples.h"

#include <sys/types.h>

struct perf_data {
    struct samples samples;
    /* The files that have samples, as they were named on that machine, and the build id of each. */
    struct strings files, build_ids;
};

/* Whether the file starts as such a file does. */
bool perf_data_is(const char *path);
bool perf_data_read(const char *path, struct perf_data *data);

/* Samples a running process and those below it until they end, `seconds` have passed, or this
 * process is interrupted. 0 seconds is no limit. */
bool perf_data_record(pid_t pid, double seconds, const char *path);

#endif
