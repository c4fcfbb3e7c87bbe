// The knobs that leave out one of the stock passes for one function. LLVM asks before each pass
// that the code would also be right without.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_SKIPS_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_SKIPS_H

#include "integration/plugins/llvm/function_state.h"

// Whether a pass on the IR is to run. `unit` is what it would run on.
bool skips_allow(llvm::StringRef pass, const llvm::Any &ir);

// Counts a function's choices for the back end as applied, and makes the back end ask.
void skips_prepare_backend(llvm::Function &function, function_state &state);

#endif
