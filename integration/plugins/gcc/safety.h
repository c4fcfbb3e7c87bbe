// Which functions must keep the options that the user gave them. This is judged here, on the code
// as it is after inlining, so that not even a stale or hand-written decision can get round it.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_SAFETY_H
#define MLCC_INTEGRATION_PLUGINS_GCC_SAFETY_H

#include "integration/plugins/gcc/gcc.h"

// Call before the unit is read.
void safety_note_command_line();
safety safety_check(function *body);

#endif
