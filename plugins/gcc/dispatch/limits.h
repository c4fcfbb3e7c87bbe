// Finds what keeps a function from having an AVX2 version that behaves just as it does.
#ifndef MLCC_PLUGINS_GCC_DISPATCH_LIMITS_H
#define MLCC_PLUGINS_GCC_DISPATCH_LIMITS_H

#include "plugins/gcc/gcc.h"

// Whether the current function has nothing of the kind.
bool dispatch_limits_allow();

#endif
