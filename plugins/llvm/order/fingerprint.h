// Tells whether a pass has changed a function.
#ifndef MLCC_PLUGINS_LLVM_ORDER_FINGERPRINT_H
#define MLCC_PLUGINS_LLVM_ORDER_FINGERPRINT_H

#include "plugins/llvm/llvm.h"

// A hash of the function's instructions and edges, which -g does not change.
uint64_t fingerprint_of(const llvm::Function &function);

#endif
