// Judges from what the vectoriser does to a function's AVX2 version whether that pays.
#ifndef MLCC_PLUGINS_LLVM_DISPATCH_GAIN_H
#define MLCC_PLUGINS_LLVM_DISPATCH_GAIN_H

#include "plugins/llvm/llvm.h"

// Whether a version would pay if every loop that looks fit for it were vectorised. This spares most
// functions the time that a copy takes.
bool dispatch_gain_is_possible(llvm::Function &function);

// Notes the work in each loop of a version, and labels the loops. Call before it is vectorised.
void dispatch_gain_read_scalar(llvm::Function &version, llvm::FunctionAnalysisManager &analyses);
// Call right after the loop vectoriser, before its loops can be unrolled away.
bool dispatch_gain_pays(llvm::Function &version);

#endif
