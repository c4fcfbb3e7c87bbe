/* Where a tune builds and runs: the folders of the user's tree, or a private copy of them.
 *
 * A private workspace is a copy that is mounted over the real folders in this process's own mount
 * namespace. Build files hold absolute paths, so it has to appear at the real ones. It is a copy
 * rather than an overlay because an overlay would show edits that are made to the real tree.
 * Otherwise the tune works in place, and logs each change in its undo log first. */
#ifndef MLCC_MEASURE_WORKSPACE_WORKSPACE_H
#define MLCC_MEASURE_WORKSPACE_WORKSPACE_H

#include "base/files/walk.h"
#include "measure/workspace/session.h"

struct workspace_folder {
    const char *path;
    const char *copy;      /* NULL in place */
    struct strings shared; /* paths below it that are not copied, and show the real files */
};

struct workspace {
    struct session *session;
    struct workspace_folder *folders; /* none lies inside an earlier one */
    size_t count;
    bool private;
    bool mounted;
    bool unusable; /* the copy could not be made, or a build or workload failed in it */
};

/* Functions that return false set the last error. */

/* Starts the undo log, and an empty workspace. A private one moves this process into a mount
 * namespace for good. */
bool workspace_open(struct session *session, bool private, struct workspace *workspace);
/* Locks a folder, given by its resolved path, and makes it part of the workspace. */
bool workspace_add(struct workspace *workspace, const char *folder);
/* Takes every trial out of the user's files and deletes the copy. From then on, this process sees
 * the real tree, as a workspace that is not private. May be called again. */
bool workspace_close(struct workspace *workspace);

/* Whether an absolute path is in one of the folders. */
bool workspace_covers(const struct workspace *workspace, const char *path);
/* Whether a write to an absolute path would go to a copy, rather than to a file of the user's. */
bool workspace_protects(const struct workspace *workspace, const char *path);
/* The files in all its folders, without those of version control and mlcc's own. */
struct walk workspace_walk(const struct workspace *workspace);

/* Show this process the real tree for a moment, and then the copy again. */
bool workspace_unmount(struct workspace *workspace);
bool workspace_mount(struct workspace *workspace);

#endif
