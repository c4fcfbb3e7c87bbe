// Checks the counts that LLVM reads from a plan's profile, or reports the functions of an
// instrumented build. A function that was edited loses LLVM's own counts, and gets what can be
// carried over by its branches.
#ifndef MLCC_PLUGINS_LLVM_PROFILE_PROFILE_H
#define MLCC_PLUGINS_LLVM_PROFILE_PROFILE_H

#include "plugins/llvm/llvm.h"

// Call before the module's first pass. It may change the module's source name.
void profile_start_module(llvm::Module &module);

// Call before and after every pass, with its name.
void profile_before_pass(llvm::StringRef pass);
void profile_after_pass(llvm::StringRef pass);

// Whether the function has its hint to be inlined from the plan's profile, and not from the source.
bool profile_gave_inline_hint(const llvm::Function &function);

#endif
