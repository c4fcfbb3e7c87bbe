/* What both plugins note about the floating-point operations of some function bodies. Each adds the
 * fields that depend on its own IR. See docs/internals/floating-point.md. */
#ifndef MLCC_PLUGINS_COMMON_FLOAT_OPERATIONS_H
#define MLCC_PLUGINS_COMMON_FLOAT_OPERATIONS_H

#include "predict/rules/rounding.h"

struct float_operations {
    const char *ineligible_reason; /* why nothing at all may change, or NULL */
    const char
        *hazard;       /* why the passes on the IR may not change, whatever the operands; or NULL */
    bool computes;     /* there is floating-point arithmetic */
    bool sets_mode;    /* a call may change the rounding mode */
    bool sine, cosine; /* there are calls of these that the compiler could merge into sincos */
};

/* Why not even the back end may change for these operations, or NULL. Under LTO, arithmetic from
 * another file could be inlined next to a change of the rounding mode. */
static inline const char *float_ineligible_reason(const struct float_operations *found,
                                                  enum inlining_reach reach)
{
    return found->sets_mode && (found->computes || reach == REACH_PROGRAM)
               ? ROUNDING_MODE
               : found->ineligible_reason;
}

#endif
