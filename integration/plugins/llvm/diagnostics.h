#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_DIAGNOSTICS_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_DIAGNOSTICS_H

#include "integration/plugins/llvm/llvm.h"

// From now on, LLVM says nothing of the hints of ours that it cannot follow. A warning about a
// function with a decision fails the compile, which keeps the result out of any compiler cache and
// brings on the plain compile.
void diagnostics_watch(llvm::LLVMContext &context);

#endif
