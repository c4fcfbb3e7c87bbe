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
    const char *outside;      /* a source or build output that is not in the tree, or NULL */
    struct strings arguments; /* of `mlcc tune` */
    struct strings variables; /* NAME=VALUE */
};

/* Registers a project, replacing any earlier entry for the same directory. The caller sets
 * `program`, `directory` and `arguments`. `tree` and `outside` are worked out from the project's
 * `root` and the `files` that its build reads and writes, and the variables are taken from the
 * environment. Returns false if the entry cannot be written. */
bool tuned_projects_add(const struct settings *settings, struct tuned_project *project,
                        const char *root, const struct strings *files);

/* Sets `*projects` to an array in the arena, and returns its length. Adds a message to `problems`
 * for each entry that cannot be read. */
size_t tuned_projects_list(const struct settings *settings, struct tuned_project **projects,
                           struct strings *problems);

#endif
