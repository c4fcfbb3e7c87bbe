/* What `mlcc eject` works from, and what it has gathered so far. */
#ifndef MLCC_CLI_EJECT_EJECTION_H
#define MLCC_CLI_EJECT_EJECTION_H

#include "cli/latest_builds.h"
#include "predict/plan/plan.h"

struct ejection {
    const char *folder, *root; /* absolute */
    const char *plan_path;
    struct plan plan;
    const struct settings *settings;
    struct latest_builds builds;
    const char *compiler; /* of the latest compile, as from identity_name() */
    enum family family;
    bool has_profile;
    struct strings flags; /* without those that have a path */
    struct strings files; /* that were written */
    struct strings lost;  /* sentences about what a stock compiler does not get */
};

#endif
