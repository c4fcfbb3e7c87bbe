/* The files of a project's tree. */
#ifndef MLCC_LEARN_TUNE_WALK_H
#define MLCC_LEARN_TUNE_WALK_H

#include "learn/tune/session.h"

#include <sys/stat.h>

struct walked {
    const char *path;
    struct stat status;
};

struct walk {
    struct walked *items; /* each folder before what is in it */
    size_t count;
    bool complete;
};

/* Follows no link, stays on one file system, and leaves out version control and the session. */
struct walk walk_tree(const struct session *session, const char *top);

/* Changes when anything in the walk is made, written or removed. */
struct hash walk_stamp(const struct walk *walk);

/* Copies the walk's tree to a new folder. Fails if it is too large to copy quickly. */
bool walk_copy(const struct walk *walk, const char *to);

/* What follows "TOP/" in an absolute path, or NULL if the path is not below `top`. */
const char *path_below(const char *path, const char *top);

#endif
