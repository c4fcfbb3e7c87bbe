// What the plugin knows about each function of the module, and what it has done to it.
#ifndef MLCC_PLUGINS_LLVM_FUNCTION_STATE_H
#define MLCC_PLUGINS_LLVM_FUNCTION_STATE_H

#include "plugins/llvm/llvm.h"

struct function_state {
    choices wanted;          // its decision, without what has been found unsafe for it
    choices applied;         // what has taken effect so far
    bool linked;             // the decision is marked PROTOCOL_LINKED
    const char *note;        // why nothing may change in it, or null
    const char *restriction; // why it gets only part of its decision, or null
    features values;
    pass_driver driver;
    std::string nest_trace;
    bool is_jammed;
    bool needs_stock;       // the stock sequence must run, to remove its dead code
    bool stock_always_runs; // the stock sequence runs at the link, as with ThinLTO
    bool keeps_selects;     // the back end must not turn its selects into branches
    bool past_inlining;     // inlining is over, and its decision has been applied
    bool skipping_stock;    // its order replaces the stock passes that are now running
};

// Returns the function's state, which this module owns. The first call for a function reads its
// decision from the job, and checks its safety as it is then, which may be before inlining.
function_state &function_state_of(const llvm::Function &function);
// Returns null if function_state_of() has not been called for it.
function_state *function_state_named(llvm::StringRef name);
// Removes from `state.wanted` what is unsafe for the function as it is now.
void function_state_check_safety(const llvm::Function &function, function_state &state);

#endif
