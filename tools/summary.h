/* What each project's latest tune and run printed as JSON, kept for `mlcc report`. */
#ifndef MLCC_TOOLS_SUMMARY_H
#define MLCC_TOOLS_SUMMARY_H

#include "base/project.h"
#include "tools/output.h"

enum { SUMMARY_VERSION = 1 };

struct summary {
    json_t *result; /* NULL if there is none */
    int64_t time;   /* in seconds since 1970 */
};

/* `kind` is the subcommand's name. It was run in the current folder, for the project at `root`. */
bool summary_save(const struct settings *settings, const char *kind, const char *root,
                  json_t *result);
/* The latest for the current folder. Files that cannot be read are among the `problems`. */
struct summary summary_find(const struct project *project, const char *kind,
                            struct strings *problems);

#endif
