// Finds the functions that must keep the options that the user gave them. The plugin checks this
// itself, on the code as it is after inlining, so that not even a stale or hand-written decision
// can get round it.
#ifndef MLCC_PLUGINS_GCC_SAFETY_SAFETY_H
#define MLCC_PLUGINS_GCC_SAFETY_SAFETY_H

#include "plugins/gcc/gcc.h"

// Remembers the command line's options, so that a precompiled header that changes them is noticed.
// Call before the unit is read.
void safety_note_command_line();
// Returns what may be changed in `body`, which must be the current function.
safety safety_check(function *body);

// Whether an `optimize` attribute or pragma keeps the function from having a decision.
bool safety_has_own_options(tree function);

#endif
