// Tells whether a pass has changed a function.
#ifndef MLCC_PLUGINS_GCC_ORDER_FINGERPRINT_H
#define MLCC_PLUGINS_GCC_ORDER_FINGERPRINT_H

#include "plugins/gcc/gcc.h"

// A hash of the function's statements and edges, which -g does not change.
uint64_t fingerprint_of(function *body);

#endif
