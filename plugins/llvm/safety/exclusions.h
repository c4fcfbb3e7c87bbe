// Finds the functions that common/exclusions.h has a cause for, and those that they could be
// inlined into. This goes by the calls as the source has them, because after inlining a few folded
// instructions may be all that is left.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_EXCLUSIONS_H
#define MLCC_PLUGINS_LLVM_SAFETY_EXCLUSIONS_H

#include "plugins/llvm/llvm.h"

// Finds those functions. Call before the module is optimised. Fails the compile if the job has a
// decision for the whole file that would change excluded code.
void exclusions_mark(llvm::Module &module);

// Why the function must stay as it is, or null.
const char *exclusions_reason(const llvm::Function &function);

// Whether the function could be inlined into one that must stay as it is, so that the passes before
// inlining must not be changed for it.
bool exclusions_could_inline(const llvm::Function &function);

#endif
