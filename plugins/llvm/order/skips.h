// Applies the choices that turn off one of LLVM's own passes for one function. Before each optional
// pass, LLVM calls a hook that can veto it.
#ifndef MLCC_PLUGINS_LLVM_ORDER_SKIPS_H
#define MLCC_PLUGINS_LLVM_ORDER_SKIPS_H

#include "plugins/llvm/function_state.h"

// The hook for passes on the IR. Returns whether `pass` is to run on `ir`, which is a function, a
// loop or something larger.
bool skips_allow(llvm::StringRef pass, const llvm::Any &ir);

// Records the function's choices for the back end as applied, and installs the hook for the back
// end's passes.
void skips_prepare_backend(llvm::Function &function, function_state &state);

// Has the back end leave out its pass that turns the function's conditional moves into branches.
void skips_keep_selects(llvm::Function &function, function_state &state);

#endif
