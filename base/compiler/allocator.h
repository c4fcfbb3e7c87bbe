/* The system's copies of the allocators that a program can be linked with. */
#ifndef MLCC_BASE_COMPILER_ALLOCATOR_H
#define MLCC_BASE_COMPILER_ALLOCATOR_H

#include "base/compiler/compiler.h"

struct allocator {
    const char *path; /* NULL if the machine has no copy that will do */
    bool is_shared;
};

/* Asks the compiler for the allocator with this name, such as "mimalloc". A static copy is
 * preferred. A shared one counts only where the loader will find it, and not if `only_static`. */
struct allocator allocator_find(const struct compiler *compiler, const char *name,
                                bool only_static);

/* A sentence that says that the allocator is missing, and names its package. */
const char *allocator_missing(const char *name);

#endif
