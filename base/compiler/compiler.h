/* Finding the real compiler. CC is never read: it usually names mlcc itself. */
#ifndef MLCC_BASE_COMPILER_COMPILER_H
#define MLCC_BASE_COMPILER_COMPILER_H

#include "base/compiler/name.h"
#include "base/settings.h"

/* What looks like a compiler may be a script or another wrapper that calls mlcc again. This
 * environment variable lists the wrappers that have been called already, so that mlcc skips them
 * and does not loop. */
#define COMPILER_LOOP_MARKER "MLCC_ACTIVE"

struct compiler {
    const char *path;
    const char *name; /* its argv[0], from which GCC locates its own parts */
    bool cplusplus;   /* a driver that compiles .c files as C++ */
    bool distributes; /* it is distcc or its like, under a compiler's name */
    /* For a script or another wrapper, the "NAME=VALUE" of COMPILER_LOOP_MARKER to put in its
     * environment. NULL for a real compiler. */
    const char *marker;
};

/* The words that a bare `mlcc` stands for: the `compiler` setting, else "cc". Never empty. */
struct strings compiler_command(const struct settings *settings);

/* Fills in `compiler`, looking `name` up on PATH unless it has a slash. Skips mlcc itself and the
 * wrappers in COMPILER_LOOP_MARKER. Fails, setting the last error, if nothing else is found. */
bool compiler_find(const char *name, struct compiler *compiler);

/* Whether a program's name is that of a launcher: a compiler cache such as ccache, or a distributor
 * such as distcc. */
bool compiler_name_is_launcher(const char *name);
/* Whether the launcher sends compiles to other machines, itself or by CCACHE_PREFIX. */
bool launcher_distributes(const struct strings *launcher);
/* Whether a program's name is that of mlcc's wrapper, in any installation. */
bool compiler_name_is_wrapper(const char *name);
/* The compiler that a name such as mlcc-gcc stands for, or NULL for any other name. */
const char *compiler_behind_wrapper(const char *name);
/* The index of the compiler among a command's words: 1 if a launcher comes first, else 0. */
size_t compiler_position(const struct strings *words);

/* Every executable called `name` on PATH, in order, or the file itself if `name` has a slash. */
struct strings program_candidates(const char *name);

#endif
