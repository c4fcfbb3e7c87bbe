// The names by which the wrapper knows a function.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_SYMBOLS_H
#define MLCC_INTEGRATION_PLUGINS_GCC_SYMBOLS_H

#include "integration/plugins/gcc/gcc.h"

// The function's name in the object file. Both strings here belong to GCC.
const char *symbol_of(tree function);

// Its mangled name in C++, and its identifier in C, which an asm label does not change. Null for a
// nested C function, which may share its name with another.
const char *identifier_of(tree function);

#endif
