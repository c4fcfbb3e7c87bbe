// The knobs that become a function's attributes and its loops' hints.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_APPLY_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_APPLY_H

#include "integration/plugins/llvm/function_state.h"

// A loop that has a hint of some kind keeps it.
void options_apply(llvm::Function &function, const llvm::LoopInfo &loops, function_state &state);
// Removes the hints that are still unmet, of which a link with LTO would warn.
void loop_remove_forcing_hints(llvm::Function &function);

// Whether the instruction closes a loop with a hint that asks for a transformation.
bool loop_has_forcing_hint(const llvm::Instruction &instruction);

#endif
