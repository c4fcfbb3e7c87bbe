// Which functions must stay as the user built them. This is judged here, on the code itself, so
// that not even a stale or hand-written decision can get round it.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_SAFETY_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_SAFETY_H

#include "integration/plugins/llvm/llvm.h"

// Call before the module is optimised.
void safety_note_module(const llvm::Module &module);
safety safety_check(const llvm::Function &function);

#endif
