// Which functions must keep the options that the user gave them. This is judged here, on the code
// as it is after inlining, so that not even a stale or hand-written decision can get round it.
#ifndef MLCC_INTEGRATION_GCC_SAFETY_H
#define MLCC_INTEGRATION_GCC_SAFETY_H

#include "integration/gcc/gcc.h"

struct safety {
    const char *objection; // why nothing may change, or null
    // It may count on a call becoming a jump, or on an object's size becoming known to a fortified
    // function, so no optimisation that removes code may be turned off.
    bool needs_pruning;
    // It calls a function that may be defined nowhere, so the same holds unless a link has shown
    // otherwise.
    bool calls_outside;
};

// Call before the unit is read.
void safety_note_command_line();
safety safety_judge(function *body);

#endif
