/* What each project's latest profile, tune and run printed as JSON, kept for `mlcc report`. */
#ifndef MLCC_CLI_SUMMARY_H
#define MLCC_CLI_SUMMARY_H

#include "base/project.h"
#include "cli/output.h"

enum { SUMMARY_VERSION = 1 };

struct summary {
    json_t *result; /* NULL if there is none */
    int64_t time;   /* in seconds since 1970 */
};

/* Saves `result` as the latest of the subcommand named `kind`, which was run in the current folder
 * for the project at `root`. The caller keeps its reference. Sets the last error on failure. */
bool summary_save(const struct settings *settings, const char *kind, const char *root,
                  json_t *result);
/* Returns the latest summary of this kind that is for the project or was made in the current
 * folder. Its JSON is never freed. Adds a message to `problems` if the project's own cannot be
 * read. */
struct summary summary_find(const struct project *project, const char *kind,
                            struct strings *problems);

#endif
