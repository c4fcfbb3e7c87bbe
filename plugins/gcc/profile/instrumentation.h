// Keeps GCC's counters from breaking a program that works without them.
#ifndef MLCC_PLUGINS_GCC_PROFILE_INSTRUMENTATION_H
#define MLCC_PLUGINS_GCC_PROFILE_INSTRUMENTATION_H

#include "plugins/gcc/gcc.h"

// An ifunc's resolver runs before the counters' thread-local variables exist, so it and the
// functions that it calls get none. Call before GCC's profile pass.
void instrumentation_spare_resolvers();

// A counter after a call keeps that from becoming a jump, and an interpreter that relies on the
// jump would overflow its stack. This moves such counters of the current function before their
// calls. Returns whether it has changed the function.
bool instrumentation_restore_tail_calls();

#endif
