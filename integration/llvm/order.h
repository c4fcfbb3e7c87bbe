// A function's own order of passes. The stock sequence that it can surround or replace is all that
// follows inlining: vectorising, unrolling, and the clean-up between them.
#ifndef MLCC_INTEGRATION_LLVM_ORDER_H
#define MLCC_INTEGRATION_LLVM_ORDER_H

#include "integration/llvm/llvm.h"

// Takes out the passes that this version of LLVM lacks.
void order_prepare(llvm::PassBuilder &builder, order &wanted);
// Runs the steps from `first` up to `end` of a prepared order.
void order_run(const order &steps, size_t first, size_t end, llvm::Function &function,
               llvm::FunctionAnalysisManager &analyses);
bool order_is_running();

#endif
