// Runs a function's own order of passes. An order can surround or replace the stock sequence, which
// in LLVM is all that follows inlining: vectorising, unrolling, and the clean-up between them.
#ifndef MLCC_PLUGINS_LLVM_ORDER_ORDER_H
#define MLCC_PLUGINS_LLVM_ORDER_ORDER_H

#include "plugins/llvm/function_state.h"

// Starts `state.driver` on the function's order, without the passes that this version of LLVM
// lacks.
void order_prepare(llvm::PassBuilder &builder, function_state &state);
// Runs passes until the stock sequence is due, or the order ends.
void order_run(function_state &state, llvm::Function &function,
               llvm::FunctionAnalysisManager &analyses);
// Whether the current pass was started by order_run(), and not by LLVM's own pipeline.
bool order_is_running();

#endif
