// Gives a function a second version for processors with AVX2. The function is copied where
// vectorising is about to begin, and LLVM comes to the copy after the module's other functions. If
// the copy's loops gain from wide vectors, the function starts with a jump to it. Otherwise the
// copy is erased. See docs/internals/dispatch.md.
#ifndef MLCC_PLUGINS_LLVM_DISPATCH_DISPATCH_H
#define MLCC_PLUGINS_LLVM_DISPATCH_DISPATCH_H

#include "plugins/llvm/function_state.h"

// Copies the function and its state, if `state.wanted` asks for that and nothing forbids it. If
// `gains` returns true, the copy is kept in any case, and so does this. Call before the decision is
// applied.
bool dispatch_begin(llvm::Function &function, const function_state &state,
                    llvm::function_ref<bool()> gains);
bool dispatch_is_version(llvm::Function &function);
// Call for such a copy where vectorising is about to begin.
void dispatch_resume(llvm::Function &version, llvm::FunctionAnalysisManager &analyses);
// Call after each pass. Judges a copy when it has been vectorised.
void dispatch_after_pass(llvm::StringRef pass);

// Erases the copies that do not pay, and records the knob as applied for the others' functions.
void dispatch_settle(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
// Inserts the jumps. Call after that, when no order has passes left to run.
void dispatch_finish(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

#endif
