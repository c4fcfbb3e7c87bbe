/* The features that describe a linked program, together with the shared libraries that it needs
 * besides the C and C++ run-time ones. Records list them by position, so add new ones at the end.
 * extract/elf/link_features.h counts them. */
#ifndef MLCC_EXTRACT_LINK_SCHEMA_H
#define MLCC_EXTRACT_LINK_SCHEMA_H

#include <stdint.h>

enum link_feature {
    LINK_CODE_BYTES,
    LINK_STATIC_BYTES, /* zeroed data */
    /* Places in the code that call malloc, operator new and their kin; those of them that are in a
     * loop; and those that call a short function which does, such as xmalloc. */
    LINK_ALLOCATIONS,
    LINK_ALLOCATIONS_IN_LOOPS,
    LINK_ALLOCATIONS_BY_HELPERS,
    LINK_ALLOCATOR_ADDRESSES, /* the address of such a function is taken, as for a hook */
    LINK_NEW_CALLS,
    LINK_REALLOCATIONS,
    LINK_FREES,
    LINK_STRING_CALLS,
    LINK_MATH_CALLS,
    LINK_THREAD_STARTS,
    LINK_OWN_PLT_CALLS, /* a library's calls to its own functions through its PLT */
    /* The kinds of instruction in a sample of the code. */
    LINK_INSTRUCTIONS,
    LINK_CALL_INSTRUCTIONS,
    LINK_FLOAT_INSTRUCTIONS,
    LINK_BIT_INSTRUCTIONS,
    LINK_MULTIPLICATIONS,
    LINK_FEATURE_COUNT
};

struct link_features {
    uint64_t of[LINK_FEATURE_COUNT];
};

#endif
