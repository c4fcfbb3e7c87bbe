// Keeps selects free of branches in the code that mlcc changes. LLVM makes a branch of a select if
// a profile calls it predictable, if -O3 unswitches its loop, if x86's back end expects a gain in
// an unrolled loop, or if it chooses between whole vectors. See docs/secrets.md.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_SELECTS_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_SELECTS_H

#include "integration/plugins/llvm/llvm.h"

// Takes a profile's weights off the selects, and off the branches that are to become selects.
void selects_drop_weights(llvm::Function &function);

// Whether unswitching the loop could turn a select into a branch.
bool selects_are_invariant_in(const llvm::Loop &loop);

// Tells the back end to keep the function's selects. Call after the last pass on its IR.
void selects_keep(llvm::Function &function);

#endif
