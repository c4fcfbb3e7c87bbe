// The code that chooses between a function's two versions at run time.
#ifndef MLCC_PLUGINS_LLVM_DISPATCH_ENTRY_H
#define MLCC_PLUGINS_LLVM_DISPATCH_ENTRY_H

#include "plugins/llvm/llvm.h"

// What a module's functions share.
struct processor_test {
    llvm::GlobalVariable *state; // an `enum dispatch_state`
    llvm::Function *detector;    // sets it
};

// Adds both to the module of `model`, a function whose target and hardening the detector gets.
processor_test dispatch_entry_make_test(llvm::Function &model);
// Starts `function` with the test that jumps to `version`.
void dispatch_entry_insert(llvm::Function &function, llvm::Function &version,
                           const processor_test &test);

#endif
