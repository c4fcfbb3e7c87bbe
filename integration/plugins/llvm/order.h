// A function's own order of passes. The stock sequence that it can surround or replace is all that
// follows inlining: vectorising, unrolling, and the clean-up between them.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_ORDER_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_ORDER_H

#include "integration/plugins/llvm/function_state.h"

// Starts the function's pilot, without the passes that this version of LLVM lacks.
void order_prepare(llvm::PassBuilder &builder, function_state &state);
// Runs passes until the stock sequence is due, or the order ends.
void order_run(function_state &state, llvm::Function &function,
               llvm::FunctionAnalysisManager &analyses);
bool order_is_running();

#endif
