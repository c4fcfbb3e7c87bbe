// Keeps decisions from adding to the compiler's messages.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_DIAGNOSTICS_H
#define MLCC_PLUGINS_LLVM_SAFETY_DIAGNOSTICS_H

#include "plugins/llvm/llvm.h"

// Installs a handler that drops LLVM's remarks about functions with a decision, such as that a loop
// hint could not be followed. A warning about such a function's stack size fails the compile, which
// keeps the result out of any compiler cache and makes the wrapper run the plain compile.
void diagnostics_watch(llvm::LLVMContext &context);

// Fails the compile at once. LLVM's own fatal errors would print a stack trace, which is slow.
[[noreturn]] void diagnostics_fail(const char *message);

#endif
