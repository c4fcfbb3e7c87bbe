// Applies the choices that LLVM takes as function attributes and as loop hints (llvm.loop
// metadata).
#ifndef MLCC_PLUGINS_LLVM_APPLY_H
#define MLCC_PLUGINS_LLVM_APPLY_H

#include "plugins/llvm/function_state.h"

// Applies those of `state.wanted`, and records them in `state.applied`. A loop that already has a
// hint of some kind keeps it.
void options_apply(llvm::Function &function, const llvm::LoopInfo &loops, function_state &state);

#endif
