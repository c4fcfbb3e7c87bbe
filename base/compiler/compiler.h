/* Finding the real compiler. CC is never read: it usually names mlcc itself. */
#ifndef MLCC_BASE_COMPILER_COMPILER_H
#define MLCC_BASE_COMPILER_COMPILER_H

#include "base/settings.h"

/* Inherited by any program that might call mlcc back. Lists the go-betweens already tried. */
#define COMPILER_LOOP_MARKER "MLCC_ACTIVE"

struct compiler {
    const char *path;
    const char *name; /* its argv[0], from which GCC locates its own parts */
    bool cplusplus;   /* a driver that compiles .c files as C++ */
    bool distributes; /* it is distcc or its like, under a compiler's name */
    /* For a script or another wrapper, the "MARKER=..." to put in its environment; else NULL. */
    const char *marker;
};

/* The words that a bare `mlcc` stands for: the `compiler` setting, else "cc". Never empty. */
struct strings compiler_command(const struct settings *settings);

/* Looks `name` up on PATH unless it has a slash, skipping mlcc and the go-betweens in the marker.
 */
bool compiler_find(const char *name, struct compiler *compiler);

/* Whether a program's name is like gcc, c++ or aarch64-linux-gnu-gcc-12. */
bool compiler_name_is_known(const char *name);
/* Whether it is that of a compiler cache or distributor. */
bool compiler_name_is_launcher(const char *name);
/* Whether the launcher sends compiles to other machines, itself or by CCACHE_PREFIX. */
bool launcher_distributes(const struct strings *launcher);
/* Whether it is mlcc's own, in any installation. */
bool compiler_name_is_wrapper(const char *name);
/* Where a command names its compiler: 1 if a launcher comes first, else 0. */
size_t compiler_position(const struct strings *words);

/* Every executable called `name` on PATH, in order, or the file itself if `name` has a slash. */
struct strings program_candidates(const char *name);

#endif
