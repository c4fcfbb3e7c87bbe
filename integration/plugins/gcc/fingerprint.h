// Tells whether a pass has changed a function.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_FINGERPRINT_H
#define MLCC_INTEGRATION_PLUGINS_GCC_FINGERPRINT_H

#include "integration/plugins/gcc/gcc.h"

// A hash of the function's statements and edges, which -g does not change.
uint64_t fingerprint_of(function *body);

#endif
