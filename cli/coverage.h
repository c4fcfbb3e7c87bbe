/* How much of a project's plan still applies, as of each source's latest compile. */
#ifndef MLCC_CLI_COVERAGE_H
#define MLCC_CLI_COVERAGE_H

#include "base/project.h"

/* A function, or with a profile of version 1 a file, that has lost some of its tuning. */
struct stale_item {
    const char *file, *function; /* the function is NULL for a whole file */
    const char *part;            /* "profile" or "flags" */
    const char *why;
    double share; /* of the profiled time, that is no longer covered because of it */
};

struct coverage {
    /* From 0 to 1. With both a profile and tuned flags, it is that of the one that has lost more.
     */
    double covered;
    struct stale_item *stale; /* the largest share first */
    size_t stale_count;
    /* Why the plan does not apply at all, or why that cannot be told; with the cure. NULL if
     * neither. */
    const char *reason;
    const char *bypassed_link; /* why a program lacks the plan's decision for its link, or NULL */
    struct strings warnings;
};

/* `plan_path` may be NULL, or name a file that cannot be read. */
struct coverage coverage_measure(const char *plan_path, const struct settings *settings);

/* Says what is wrong with the files of a plan's profile, or returns NULL. `compiler` may be NULL.
 */
const char *coverage_profile_trouble(const char *plan_path, const char *compiler);

/* The name of a function in a profile, demangled. */
const char *coverage_readable_name(const char *symbol);

#endif
