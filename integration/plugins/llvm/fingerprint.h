// Tells whether a pass has changed a function.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_FINGERPRINT_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_FINGERPRINT_H

#include "integration/plugins/llvm/llvm.h"

// A hash of the function's instructions and edges, which -g does not change.
uint64_t fingerprint_of(const llvm::Function &function);

#endif
