/* Keeps two tunes out of one tree. The lock is on the folders themselves, so it writes no file and
 * does not depend on the state folder or on the path by which a folder is reached. */
#ifndef MLCC_MEASURE_WORKSPACE_TREE_LOCK_H
#define MLCC_MEASURE_WORKSPACE_TREE_LOCK_H

#include "base/text.h"

/* Zeroed, it holds nothing. What it holds lasts until this process and its forks have ended. */
struct tree_lock {
    struct strings folders; /* each locked folder, and all those above it */
    int *descriptors;       /* for each of them; -1 if it cannot be opened */
};

/* Adds a folder, given by its resolved path. Fails, setting the last error, if another tune has
 * locked that folder, one above it or one below it. */
bool tree_lock_add(struct tree_lock *lock, const char *folder);

#endif
