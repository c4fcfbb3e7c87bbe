/* A profile or LTO could let a constant reach a math call, which the compiler would then evaluate
 * in its own way. GCC's plugin can prevent that by making the calls opaque. The results are then
 * the plain build's, provided that the plain build evaluates none of them either. A function in
 * which it does is compiled as in the plain build. */
#ifndef MLCC_CCWRAP_VERIFY_OPAQUE_MATH_H
#define MLCC_CCWRAP_VERIFY_OPAQUE_MATH_H

#include "ccwrap/call.h"

/* Whether the plugin can do that for the call's source. */
bool opaque_math_is_possible(const struct call *call);

/* Finds the functions that the plain compile optimises otherwise with opaque calls. If there are
 * any, `analysis->plain_math` gets what the plugin needs to spare them. That takes two compiles,
 * unless the plan's profile or the tune has the answer for this very source. Returns false if the
 * calls cannot be made opaque. If the compiles cannot be run, it also sets
 * `call->rounding_check_failed`. */
bool opaque_math_compare(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis);

#endif
