/* Why a plugin leaves a function as the user built it, in the words that `mlcc explain` shows. */
#ifndef MLCC_PLUGINS_COMMON_HAZARDS_H
#define MLCC_PLUGINS_COMMON_HAZARDS_H

#include "predict/protocol/plugin_protocol.h"

#include <stdbool.h>
#include <string.h>

#define HAZARD_OWN_OPTIONS PROTOCOL_USER_NOTE " its options with an attribute or a pragma"
#define HAZARD_UNOPTIMISED "it is not optimised"
#define HAZARD_JUMPS "it uses setjmp, vfork or a non-local jump"
#define HAZARD_STACKS "it switches stacks"
#define HAZARD_ASSEMBLY "it has inline assembly"
#define HAZARD_TAIL_CALL "it may rely on a tail call"
#define HAZARD_WARNING "the compiler warns about it"

/* Why a whole file keeps the user's inlining. */
/* A common check at compile time calls a function that is defined nowhere, if an argument is a
 * constant with a wrong value. More inlining finds more constants, also in code that never runs. */
#define HAZARD_CHECKS_CONSTANTS "it may check constants at compile time, with __builtin_constant_p"
/* A call to a function that is `inline` in C's sense needs a definition in another file, unless it
 * is inlined. The plain build may have inlined them all. */
#define HAZARD_INLINE_ONLY "it calls an inline function that may have no other definition"

/* A local variable of this size is a buffer, which added inlining must not move into a caller. */
enum { LEAST_BUFFER_BYTES = 24 };
/* Zeros over this much memory may be the wipe of a key. */
enum { LEAST_WIPED_BYTES = 16 };

/* What a plugin's safety_check() finds out about a function. */
struct safety {
    const char *ineligible_reason; /* why nothing may change, or NULL */
    /* The function may depend on a call becoming a jump, or on an object's size becoming known to a
     * fortified function. So no optimisation that removes dead code may be turned off. */
    bool needs_dce;
    /* It has a call to a function outside the unit. If the call is dead code, that function may be
     * defined nowhere, so the same restriction holds unless the decision is marked
     * PROTOCOL_LINKED. */
    bool calls_outside;
    /* It is ineligible only for a tail call, which the passes for size leave as it is. */
    bool may_shrink;
};

static inline bool callee_switches_stacks(const char *name)
{
    return strcmp(name, "getcontext") == 0 || strcmp(name, "setcontext") == 0 ||
           strcmp(name, "swapcontext") == 0 || strcmp(name, "makecontext") == 0;
}

#endif
