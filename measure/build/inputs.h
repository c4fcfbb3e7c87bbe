/* The files that the plain build read: its compiler, sources, headers, libraries and build files.
 * Builds can only be compared while these stay the same, so they are checked after each one. A
 * private workspace freezes most of them, but not those that lie outside it. */
#ifndef MLCC_MEASURE_BUILD_INPUTS_H
#define MLCC_MEASURE_BUILD_INPUTS_H

#include "measure/workspace/workspace.h"

struct input;

struct inputs {
    struct input *items; /* by path */
    size_t count;
    bool changed; /* inputs_check() has found a change */
};

/* Call before the plain build: asks its compiles to note what they read. */
bool inputs_request(const struct session *session);
/* Call after the plain build, which began at `started`. The paths in `artifacts` are left out. A
 * file that was written since then is taken to be a generated one. */
struct inputs inputs_collect(const struct workspace *workspace, const struct strings *artifacts,
                             struct timespec started);

enum inputs_state {
    INPUTS_SAME,
    /* Repeat the build and check again. A file was edited and changed back, or it has changed and
     * may be one that every build rewrites, such as a header with the date. */
    INPUTS_UNSURE,
    INPUTS_CHANGED, /* the last error names the file */
};

/* Call after each later build. If that failed, `built` is false: generated files may then be
 * missing, and are not checked. */
enum inputs_state inputs_check(struct inputs *inputs, bool built);

/* The paths of the inputs whose contents are not what the plain build read. */
struct strings inputs_differing(const struct inputs *inputs);
/* The paths of the inputs that are no longer checked, because every build rewrites them. */
struct strings inputs_rewritten(const struct inputs *inputs);
/* A hash of the contents of the inputs that are not generated. */
struct hash inputs_hash(const struct inputs *inputs);

#endif
