/* Finds the program or library that was sampled, by its build id. */
#ifndef MLCC_PROFILE_SAMPLES_BINARIES_H
#define MLCC_PROFILE_SAMPLES_BINARIES_H

#include "base/text.h"

/* The ELF files below some folders, with the build id of each. */
struct binaries {
    struct strings paths, build_ids;
};

void binaries_add_folder(struct binaries *binaries, const char *top);

/* A stripped program has only its code, and a file of debug information only that. A path is NULL
 * if there is no such file. */
struct sampled_binary {
    const char *code, *debug_information;
};

/* Looks at `path`, among the `binaries`, in perf's cache and in the system's folder of debug
 * information. */
struct sampled_binary binaries_find(const struct binaries *binaries, const char *build_id,
                                    const char *path);

#endif
