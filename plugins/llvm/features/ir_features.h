// Counts the model's IR features of a function; extract/schema.h lists them.
#ifndef MLCC_PLUGINS_LLVM_FEATURES_IR_FEATURES_H
#define MLCC_PLUGINS_LLVM_FEATURES_IR_FEATURES_H

#include "plugins/llvm/llvm.h"

// Adds a function's IR features to `values`, each counted as near as can be to how it is in GCC.
// Debug intrinsics do not count, so -g makes no difference.
void ir_features_read(llvm::Function &function, features *values);

#endif
