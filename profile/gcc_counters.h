/* One function's counters from GCC, and their text in a profile; see docs/internals/formats.md. */
#ifndef MLCC_PROFILE_GCC_COUNTERS_H
#define MLCC_PROFILE_GCC_COUNTERS_H

#include "base/text.h"

/* The kinds, as numbered in GCC's gcov-counter.def. The later ones, such as the order in which
 * functions first ran, change from run to run and are left out. */
enum gcc_kind {
    GCC_ARCS,
    GCC_INTERVAL,
    GCC_POWER_OF_TWO,
    GCC_COMMON_VALUES,
    GCC_INDIRECT_CALLS,
    GCC_AVERAGE,
    GCC_ALIGNMENT,
    GCC_KIND_COUNT,
};

struct counter_list {
    int64_t *values;
    size_t count;
};

/* Zeroed, it has no counters. */
struct gcc_counters {
    uint32_t graph_checksum;
    struct counter_list of[GCC_KIND_COUNT];
};

/* Adds `more` to `sum`, unless they are of another flow graph. */
void gcc_counters_add(struct gcc_counters *sum, const struct gcc_counters *more);

/* The largest count of an arc; 0 if the function never ran. */
int64_t gcc_counters_peak(const struct gcc_counters *counters);

/* Whether two counts differ by at most a fifth and `negligible`, and both or neither are 0. */
bool counts_are_close(int64_t one, int64_t other, int64_t negligible);
/* Whether two runs differ so little that they should lead to the same code. */
bool gcc_counters_are_close(const struct gcc_counters *a, const struct gcc_counters *b);

const char *gcc_counters_format(const struct gcc_counters *counters);
struct gcc_counters gcc_counters_parse(const char *text);

#endif
