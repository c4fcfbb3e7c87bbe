// Finds what keeps a function from having an AVX2 version that behaves just as it does.
#ifndef MLCC_PLUGINS_LLVM_DISPATCH_LIMITS_H
#define MLCC_PLUGINS_LLVM_DISPATCH_LIMITS_H

#include "plugins/llvm/llvm.h"

// Whether the function has nothing of the kind.
bool dispatch_limits_allow(const llvm::Function &function);
// Whether the function passes a vector of more than 128 bits to another, or gets one back. The
// vectoriser can add such calls, to symbols that the plain build does not need.
bool dispatch_limits_calls_wide(const llvm::Function &function);

#endif
