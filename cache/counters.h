/* Statistics: a small file of 64-bit numbers that every call adds to atomically, with no lock. */
#ifndef MLCC_CACHE_COUNTERS_H
#define MLCC_CACHE_COUNTERS_H

#include "base/reason.h"
#include "base/settings.h"

/* Positions in the file: add new ones at the end only. */
enum counter {
    COUNTER_COMPILES,
    COUNTER_UNIT_HITS,
    COUNTER_UNITS_CHANGED,
    COUNTER_PER_FILE,
    COUNTER_FUNCTION_HITS,
    COUNTER_FUNCTION_MISSES,
    COUNTER_FUNCTIONS_CHANGED,
    COUNTER_LTO_LINKS,
    COUNTER_STORE_ERRORS,
    COUNTER_PROFILES_USED,
    COUNTER_PROFILES_STALE,
    COUNTER_ALLOCATOR_LINKS,
    COUNTER_HUGE_PAGE_LINKS,
    COUNTER_LOCAL_LINKS,
    COUNTER_TRIMMED_LINKS,
    COUNTER_LINK_HITS,
    COUNTER_COUNT
};

enum { COUNTER_SLOTS = 64 };

struct counters {
    uint64_t of[COUNTER_SLOTS];
    uint64_t reasons[COUNTER_SLOTS];
};

/* Adds `amounts` to the file. Trouble is ignored. */
void counters_add(const struct settings *settings, const struct counters *amounts);
/* A file that does not exist yet reads as zeros. */
bool counters_read(const struct settings *settings, struct counters *counters);
/* Resets every counter, by deleting the file. */
bool counters_zero(const struct settings *settings);

/* The number of fall-backs if `trouble` is set, and otherwise of calls that were passed through.
 * See reason_is_fallback(). */
uint64_t counters_total(const struct counters *counters, bool trouble);

#endif
