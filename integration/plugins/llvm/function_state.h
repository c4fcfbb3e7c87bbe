// What the plugin knows about each function of the module, and what it has done to it.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_FUNCTION_STATE_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_FUNCTION_STATE_H

#include "integration/plugins/llvm/llvm.h"

struct function_state {
    choices wanted;          // less what has been found unsafe for it
    choices applied;         // so far
    bool linked;             // as by PROTOCOL_LINKED
    const char *note;        // the objection to it, or null
    const char *restriction; // why it gets only part of its decision, or null
    features values;
    pass_driver driver;
    bool needs_stock;       // to remove its dead code
    bool stock_always_runs; // it cannot be left out
    bool past_inlining;     // inlining is over, and it has its settings
    bool skipping_stock;    // its order stands in for the stock passes that are now due
};

// The first call for a function judges it as it is then, which may be before inlining.
function_state &function_state_of(const llvm::Function &function);
// Null if it has not been seen.
function_state *function_state_named(llvm::StringRef name);
// Takes out of the decision what is unsafe for the function as it is now.
void function_state_check_safety(const llvm::Function &function, function_state &state);

#endif
