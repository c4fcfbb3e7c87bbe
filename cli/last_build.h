/* How much of a project's last build mlcc optimised, for `stats`, `doctor` and `exec`. */
#ifndef MLCC_CLI_LAST_BUILD_H
#define MLCC_CLI_LAST_BUILD_H

#include "base/project.h"
#include "cache/compile_log.h"
#include "cli/output.h"

/* Each source counts once, by its latest compile. */
struct last_build {
    size_t sources, optimised;
    double share; /* of the sources' bytes that were optimised */
    /* The largest source of those with the reason that accounts for most bytes. NULL if all were
     * optimised. */
    const struct compile_entry *example;
    const char *plan_ignored;  /* why the largest optimised source did without the plan, or NULL */
    const char *bypassed_link; /* as in cli/coverage.h */
    const char *root;
};

/* From the compiles that ran in the project or read a source in it. A long pause ends a build. */
struct last_build last_build_of(const struct project *project);
/* From all the compiles that started at this time or later, in seconds since 1970. */
struct last_build last_build_since(const struct project *project, double started);

const char *last_build_sentence(const struct last_build *build);
json_t *last_build_json(const struct last_build *build);

#endif
