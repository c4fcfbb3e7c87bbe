// Keeps selects free of branches in the code that mlcc changes. LLVM makes a branch of a select if
// a profile calls it predictable, if -O3 unswitches its loop, if x86's back end expects a gain in
// an unrolled loop, or if it chooses between whole vectors. See docs/safety.md.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_SELECTS_H
#define MLCC_PLUGINS_LLVM_SAFETY_SELECTS_H

#include "plugins/llvm/llvm.h"

// Whether the function has a branch that the passes still to come may turn into a select.
bool selects_may_form(const llvm::Function &function);

// Whether it selects by a flag that it is given, or between two of its arguments. Once it is
// inlined, the first can be a select that is the same throughout a loop, and the second one between
// two addresses.
bool selects_depend_on_caller(const llvm::Function &function);

// Takes a profile's weights off the selects, and off the branches that are to become selects.
void selects_drop_weights(llvm::Function &function);

// Whether any of the loops has a select.
bool selects_are_in_loops(const llvm::LoopInfo &loops);

// Whether unswitching the loop could turn a select into a branch.
bool selects_are_invariant_in(const llvm::Loop &loop);

// For a plan's LTO, whose link could vectorise a loop and so make a branch of such a select.
// Forbids that where the loop has one.
void selects_keep_at_link(const llvm::LoopInfo &loops);

// Tells the back end to keep the function's selects. Call after the last pass on its IR.
void selects_keep(llvm::Function &function);

#endif
