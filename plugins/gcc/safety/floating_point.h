// Keeps floating-point results the same as in the plain build. GCC folds, fuses and vectorises on
// GIMPLE, so a function whose results depend on that goes through the GIMPLE passes with the user's
// options, and gets its decision when it is expanded to RTL. If the only risk is that a math call
// is folded, it may get the options for loops after the scalar passes. See
// docs/internals/floating-point.md.
#ifndef MLCC_PLUGINS_GCC_SAFETY_FLOATING_POINT_H
#define MLCC_PLUGINS_GCC_SAFETY_FLOATING_POINT_H

#include "plugins/gcc/gcc.h"

// Adds the callbacks that report on the whole unit and that apply postponed options.
void floating_point_register(const char *plugin_name);

// Records in a function that is compiled for LTO whether its results may vary.
void floating_point_carry_to_link(tree function);

// Why a change to the whole unit could alter its results, or null. Call when every function is in
// SSA form and none has been inlined.
const char *floating_point_unit_hazard(inlining_reach reach);

// Whether the current function has an operation whose result could depend on its options.
bool floating_point_has_operations();

// Why not even the RTL passes may change for the current function, or null.
const char *floating_point_ineligible_reason();

// Does what options_apply() does, with the part of the decision that keeps the current function's
// results. Takes the rest out of `wanted`, now or in a later pass, and then sets `*note` to the
// reason. Both must last until the function is compiled.
void floating_point_apply(choices *wanted, const char **note);

// Whether the loop passes have yet to show if the current function may keep its AVX2 version.
bool floating_point_is_undecided();

// The same for the AVX2 version of a function. It has the options that the function started with,
// so only those that wait for a later pass are still to be applied.
void floating_point_resume(choices *wanted, const char **note);

#endif
