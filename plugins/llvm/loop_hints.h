// Reads and writes loop hints, the llvm.loop metadata on the branch that closes a loop. A forcing
// hint is one that asks for a transformation, as `#pragma unroll` does, instead of forbidding one.
#ifndef MLCC_PLUGINS_LLVM_LOOP_HINTS_H
#define MLCC_PLUGINS_LLVM_LOOP_HINTS_H

#include "plugins/llvm/llvm.h"

// The name of a hint, such as "llvm.loop.unroll.count", or "" if the operand is not a hint.
llvm::StringRef loop_hint_name(const llvm::Metadata *operand);

// Returns a new llvm.loop node with these hints, which the context owns.
llvm::MDNode *loop_id(llvm::LLVMContext &context, llvm::ArrayRef<llvm::Metadata *> hints);

// Whether the instruction closes a loop that has a forcing hint.
bool loop_has_forcing_hint(const llvm::Instruction &instruction);

// Removes the forcing hints that no pass has acted on, about which a link with LTO would warn.
void loop_remove_forcing_hints(llvm::Function &function);

#endif
