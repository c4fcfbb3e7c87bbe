/* Whether the programs in a project's folders got the plan's decisions for links. */
#ifndef MLCC_CLI_LINK_COVERAGE_H
#define MLCC_CLI_LINK_COVERAGE_H

#include "cli/latest_builds.h"
#include "predict/plan/plan.h"

struct link_coverage {
    /* A sentence with the cure, if a link that has a decision did not go through mlcc; or NULL. */
    const char *bypassed;
    struct strings left_out; /* a sentence for each source that lacks the plan's LTO */
};

struct link_coverage link_coverage_measure(const struct plan *plan, const char *root,
                                           const struct latest_builds *builds,
                                           const struct settings *settings);

#endif
