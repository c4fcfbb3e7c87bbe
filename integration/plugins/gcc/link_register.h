// Finds where a function could call a subroutine of its own: where its return address is in the
// stack frame, and the link register holds nothing that is needed later.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_LINK_REGISTER_H
#define MLCC_INTEGRATION_PLUGINS_GCC_LINK_REGISTER_H

#include "integration/plugins/gcc/gcc_rtl.h"

// The instructions before which the link register is free, by their UIDs. Each has the UID of the
// last instruction of the prologue that runs before it, so those with equal values can share their
// unwind information.
using frame_states = hash_map<int_hash<int, -1, -2>, int>;

// For a function whose prologue saves the link register. It needs the control flow graph.
void link_register_find_free(unsigned link, frame_states *states);

#endif
