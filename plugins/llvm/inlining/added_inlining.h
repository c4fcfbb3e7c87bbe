// Limits on the inlining that mlcc adds, whether by a higher level or threshold, a profile or a
// plan's LTO. That inlining moves no buffer into a caller's frame, removes no wipe, and takes no
// template instance or inline function out of the object. What the user's level would inline is
// left to LLVM.
#ifndef MLCC_PLUGINS_LLVM_INLINING_ADDED_INLINING_H
#define MLCC_PLUGINS_LLVM_INLINING_ADDED_INLINING_H

#include "plugins/llvm/llvm.h"

// Call for each function once it is simplified, which is before the inliner looks at its callers.
void added_inlining_limit(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

// Call when the compile's own inlining is over. It limits that of a plan's LTO.
void added_inlining_limit_link(llvm::Module &module);

#endif
