// Keeps wipes of memory through inlining. A wipe fills memory with zeros that its function does not
// use again. Once it is inlined into the owner of that memory, or the call after it is inlined, GCC
// sees that nothing reads the zeros and removes it. An empty `asm` statement after the wipe stands
// for the call that the plain build has. See docs/safety.md.
#ifndef MLCC_PLUGINS_GCC_SAFETY_WIPES_H
#define MLCC_PLUGINS_GCC_SAFETY_WIPES_H

#include "plugins/gcc/gcc.h"

// Puts such a barrier after each wipe of the current function.
void wipes_add_barriers();

bool wipes_is_barrier(const gimple *statement);

#endif
