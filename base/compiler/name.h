/* Tells compilers by their names. It needs only libc and allocates nothing, because the library
 * that intercepts a build's commands uses it between a fork and an exec. */
#ifndef MLCC_BASE_COMPILER_NAME_H
#define MLCC_BASE_COMPILER_NAME_H

#include <stdbool.h>
#include <string.h>

/* Whether a program's name is like gcc, c++ or aarch64-linux-gnu-gcc-12. */
static inline bool compiler_name_is_known(const char *path)
{
    static const char *const stems[] = {"cc",      "gcc", "c++", "g++", "clang",
                                        "clang++", "c89", "c99", NULL};
    const char *const slash = strrchr(path, '/');
    const char *const name = slash ? slash + 1 : path;
    const char *const dash = strrchr(name, '-');
    const bool has_version = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789.")];
    const char *const end = has_version ? dash : name + strlen(name);
    const char *start = end;
    while (start > name && start[-1] != '-')
        start--;
    for (const char *const *stem = stems; *stem; stem++)
        if (strlen(*stem) == (size_t)(end - start) && strncmp(*stem, start, strlen(*stem)) == 0)
            return true;
    return false;
}

#endif
