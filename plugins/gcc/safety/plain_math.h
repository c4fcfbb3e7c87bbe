// A function whose math calls the plain build evaluates or rewrites cannot have opaque ones. It is
// compiled as in the plain build instead, and without a profile, while the rest of its file has
// one. A hash of its optimised code then proves that it came out the same.
#ifndef MLCC_PLUGINS_GCC_SAFETY_PLAIN_MATH_H
#define MLCC_PLUGINS_GCC_SAFETY_PLAIN_MATH_H

#include "plugins/gcc/gcc.h"

void plain_math_register(const char *plugin_name);

// Has the wrapper count a function among those, because opaque calls would not make it safe.
void plain_math_report_hazardous(tree function);

// Finds the functions that the job names, and those that inlining joins to them. Call just before
// opaque_math_apply().
void plain_math_choose();
// Whether the function is one of those, or a clone of one.
bool plain_math_keeps(tree function);
// Takes from the current function the options that come with a profile.
void plain_math_undo_options();

#endif
