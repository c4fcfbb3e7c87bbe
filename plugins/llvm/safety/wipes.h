// Keeps wipes of memory through inlining. A wipe fills memory that its function does not use again.
// Once it is inlined into the owner of that memory, or the call after it is inlined, LLVM sees that
// nothing reads it and removes it. An empty `asm` statement after the wipe stands for the call that
// the plain build has. See docs/safety.md.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_WIPES_H
#define MLCC_PLUGINS_LLVM_SAFETY_WIPES_H

#include "plugins/llvm/llvm.h"

// Puts such a barrier after each wipe that a call follows, or after all of them if the function
// itself may be inlined where the plain build calls it. Call when its loops have become memsets.
void wipes_add_barriers(llvm::Function &function, bool may_be_inlined);

bool wipes_is_barrier(const llvm::CallBase &call);

#endif
