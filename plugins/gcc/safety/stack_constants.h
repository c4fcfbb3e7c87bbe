// At -Oz on x86, GCC loads a small constant with a push and a pop, and leaves the two out of the
// unwind tables. Describing them would take more bytes than they save. So a function that gets -Oz
// from a decision does without them.
#ifndef MLCC_PLUGINS_GCC_SAFETY_STACK_CONSTANTS_H
#define MLCC_PLUGINS_GCC_SAFETY_STACK_CONSTANTS_H

#include "plugins/gcc/gcc.h"

// `applied` is the current function's decision, and must last until the compiler ends.
void stack_constants_register(const char *plugin_name, const choices *applied);

#endif
