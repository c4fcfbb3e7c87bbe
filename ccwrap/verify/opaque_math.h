/* A profile or LTO could let a constant reach a math call, which the compiler would then evaluate
 * in its own way. GCC's plugin can prevent that by making the calls opaque. The results are then
 * the plain build's, provided that the plain build evaluates none of them either. */
#ifndef MLCC_CCWRAP_VERIFY_OPAQUE_MATH_H
#define MLCC_CCWRAP_VERIFY_OPAQUE_MATH_H

#include "ccwrap/call.h"

/* Whether the plugin can do that for the call's source. */
bool opaque_math_is_possible(const struct call *call);

/* Whether the plain compile makes the same code with opaque calls as without. That takes two
 * compiles, unless the plan's profile or the tune has the answer for this very source. If they
 * cannot be run, this returns false and sets `call->rounding_check_failed`. */
bool opaque_math_changes_nothing(struct call *call, const struct unit_setup *setup,
                                 const struct unit_analysis *analysis);

#endif
