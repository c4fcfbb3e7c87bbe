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

/* `plan_id` is as from profile_plan_id(). Sources that no longer exist are left out, and so are
 * those whose latest compile was under another plan. */
struct latest_builds latest_builds_find(const struct settings *settings, const char *root,
                                        const char *plan_id);

#endif
