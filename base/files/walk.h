/* Lists and copies the files below a folder. Results live in the arena. */
#ifndef MLCC_BASE_FILES_WALK_H
#define MLCC_BASE_FILES_WALK_H

#include "base/hash.h"
#include "base/text.h"

#include <sys/stat.h>

/* Patterns for the folders of version control. */
#define WALK_VERSION_CONTROL "*/.git */.hg */.svn"

struct walk_entry {
    const char *path;
    struct stat status;
    bool skipped; /* a folder whose contents are not listed */
};

struct walk {
    struct walk_entry *items; /* each folder before what is in it */
    size_t count;
    uint64_t bytes; /* of the regular files */
    bool complete;  /* false if there were too many files to list */
};

/* Lists `top` and everything below it. Follows no link. Does not enter a folder whose path is among
 * `skipped`, which may be NULL, or matches one of the space-separated `patterns`. */
struct walk walk_folder(const char *top, const struct strings *skipped, const char *patterns);

/* A signature of the listed files: a hash of their paths and change times. It differs between two
 * walks if anything was made, written or removed in between. */
struct hash walk_signature(const struct walk *walk);

/* Copies the walk's files, with their modes and times, to the folder `to`, which is replaced.
 * A skipped folder becomes an empty one, and a socket, pipe or device an empty file. A file that
 * has vanished or may not be read is left out. On failure, sets the last error. */
bool walk_copy(const struct walk *walk, const char *to);

/* What follows "TOP/" in an absolute path, or NULL if the path is not below `top`. */
const char *path_below(const char *path, const char *top);

#endif
