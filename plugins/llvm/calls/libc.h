// Finds the calls for plugins/common/libc_calls.h.
#ifndef MLCC_PLUGINS_LLVM_CALLS_LIBC_H
#define MLCC_PLUGINS_LLVM_CALLS_LIBC_H

#include "plugins/llvm/function_state.h"

// The name of the function that is called, if another file defines it; or else "".
llvm::StringRef libc_name_of(const llvm::CallBase &call);

// Inlines the calls that the function's decision covers, and records that as applied.
void libc_inline_calls(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                       function_state &state);

#endif
