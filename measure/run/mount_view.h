/* A private view of the file system for one run. Run paths and libtool's scripts are absolute, so a
 * copy of a build can only be run by making it appear at the real path. */
#ifndef MLCC_MEASURE_RUN_MOUNT_VIEW_H
#define MLCC_MEASURE_RUN_MOUNT_VIEW_H

#include "base/process/child.h"

struct view {
    struct strings from, to; /* each file or folder appears over an existing one, in order */
    const char *directory;   /* where the child starts */
    int input;               /* a descriptor for its stdin, or 0 */
    int network;             /* a descriptor of the network namespace that it joins, or 0 */
};

/* Makes the file or folder `from` appear at `to`, which must exist. */
void view_bind(struct view *view, const char *from, const char *to);
/* Gives the child a mount namespace if the view binds anything. `view` must outlast its start. */
void view_attach(const struct view *view, struct child *child);
/* Whether this process may make such namespaces. `folder` is any that exists. */
bool view_is_allowed(const char *folder);
/* Moves this process for good into a mount namespace of its own, and without privilege into a user
 * namespace too. Nothing that it mounts is then seen outside. Sets errno on failure. */
bool view_enter_namespace(void);

#endif
