/* What became of the latest compiles, a line for each source. Unlike the counters, it tells one
 * project from another. */
#ifndef MLCC_CACHE_COMPILE_LOG_H
#define MLCC_CACHE_COMPILE_LOG_H

#include "base/reason.h"
#include "base/settings.h"

struct compile_entry {
    uint64_t microseconds;          /* when it started, since 1970 */
    uint64_t bytes;                 /* of the source */
    enum reason reason;             /* REASON_NONE if it was optimised */
    const char *source, *directory; /* absolute; the second is where the compiler ran */
    const char *cause;              /* the option behind the reason, or "" */
};

/* Appends an entry, and drops the oldest ones when there are many. Trouble is ignored. */
void compile_log_add(const struct settings *settings, const struct compile_entry *entry);

/* Sets `entries` to those that can be read, oldest first, and returns their number. */
size_t compile_log_read(const struct settings *settings, struct compile_entry **entries);

bool compile_log_clear(const struct settings *settings);

#endif
