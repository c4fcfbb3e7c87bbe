// Finds the functions that must stay as the user built them. The plugin checks this itself, on the
// code, so that not even a stale or hand-written decision can get round it.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_SAFETY_H
#define MLCC_PLUGINS_LLVM_SAFETY_SAFETY_H

#include "plugins/llvm/llvm.h"

// Notes whether the module uses _FORTIFY_SOURCE's object sizes. Call before it is optimised.
void safety_note_module(const llvm::Module &module);
// Returns what may be changed in the function as it is now.
safety safety_check(const llvm::Function &function);

#endif
