/* The project that a folder belongs to, found by walking up from it. */
#ifndef MLCC_BASE_PROJECT_H
#define MLCC_BASE_PROJECT_H

#include "base/settings.h"

#define PLAN_FILE "mlcc.plan"

struct project {
    struct settings settings; /* with the project's own file read in */
    const char *plan_path;    /* the plan's path, or NULL */
    /* The folder with the plan, else with mlcc.conf, else with .git, else the current one.
     * Sources are identified by their path from here. */
    const char *root;
    const char *settings_folder; /* of its mlcc.conf, or NULL */
};

/* Fills in `project` for the absolute `directory`. `user_settings` is what settings_load() gave,
 * and is copied. */
void project_find(const char *directory, const struct settings *user_settings,
                  struct project *project);
/* The same, but a build folder with no plan belongs to the project of its sources, if that has one
 * or its mlcc.conf allows something. So do the generated and unity sources in it. */
void project_find_for_build(const char *directory, const struct settings *user_settings,
                            struct project *project);

/* Whether the `exclude` setting covers the source at an absolute path. */
bool project_excludes(const struct project *project, const char *path);

#endif
