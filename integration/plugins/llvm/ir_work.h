#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_IR_WORK_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_IR_WORK_H

#include "integration/plugins/llvm/llvm.h"

// As in GIMPLE, which has none for a plain goto, a stack slot or a hint.
bool counts_as_instruction(const llvm::Instruction &instruction);

// Sets the features of integration/plugins/common/work.h.
void ir_work_read(llvm::Function &function, features *values);

#endif
