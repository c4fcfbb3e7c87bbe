/* Finds the latest compile of each source that has been built under a plan. */
#ifndef MLCC_CLI_LATEST_BUILDS_H
#define MLCC_CLI_LATEST_BUILDS_H

#include "base/settings.h"
#include "cache/feedback/record.h"

struct latest_builds {
    struct build_record *items;
    size_t count;
    struct strings edited; /* the names of the sources that have changed since */
};

/* Sources that no longer exist are left out, and so are those whose latest compile was under
 * another plan or profile. */
struct latest_builds latest_builds_find(const struct settings *settings, const char *plan_path,
                                        const struct text *plan_text);

/* A line of the profile that a build has used. */
struct covered_line {
    uint64_t id;
    unsigned percent;  /* of its counts that still apply */
    bool has_counters; /* the function got the compiler's own */
    uint32_t number;   /* GCC's for that function within its unit */
};

/* Sets `lines` to those of a build, and returns their number. */
size_t latest_builds_covered(const struct build_record *build, struct covered_line **lines);

#endif
