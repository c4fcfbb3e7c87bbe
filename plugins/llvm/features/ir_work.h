// Reads a function's blocks and loops for the features of plugins/common/work.h.
#ifndef MLCC_PLUGINS_LLVM_FEATURES_IR_WORK_H
#define MLCC_PLUGINS_LLVM_FEATURES_IR_WORK_H

#include "plugins/llvm/llvm.h"

// False for what has no statement in GCC's GIMPLE, such as a plain goto, a stack slot or a hint, so
// that both compilers count alike.
bool counts_as_instruction(const llvm::Instruction &instruction);

// Writes those features into `values`, and changes nothing in the function.
void ir_work_read(llvm::Function &function, features *values);

#endif
