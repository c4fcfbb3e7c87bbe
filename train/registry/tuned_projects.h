/* The projects that have been tuned here, with all it takes to tune each again. This holds
 * commands, so it is no part of the feedback, and is never exported or imported. */
#ifndef MLCC_TRAIN_REGISTRY_TUNED_PROJECTS_H
#define MLCC_TRAIN_REGISTRY_TUNED_PROJECTS_H

#include "base/settings.h"

enum { TUNED_PROJECTS_VERSION = 1 };

struct tuned_project {
    const char *program;      /* its name in records */
    const char *directory;    /* where the tune ran */
    const char *tree;         /* that folder, or the project's root if that holds it */
    const char *outside;      /* a source or product that is not in the tree, or NULL */
    struct strings arguments; /* of `mlcc tune` */
    struct strings variables; /* NAME=VALUE */
};

/* Sets the tree, what is outside it and the variables, and replaces any earlier registration for
 * the same folder. */
bool tuned_projects_add(const struct settings *settings, struct tuned_project *project,
                        const char *root, const struct strings *files);

/* Returns how many there are. One that cannot be read is among the `problems`. */
size_t tuned_projects_list(const struct settings *settings, struct tuned_project **projects,
                           struct strings *problems);

#endif
