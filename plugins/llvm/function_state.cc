#include "plugins/llvm/function_state.h"

#include "plugins/llvm/safety/safety.h"
#include "plugins/llvm/safety/selects.h"

// Keyed by name, because passes replace a function by another when they change its parameters.
static llvm::StringMap<function_state> &function_states()
{
    static llvm::StringMap<function_state> all;
    return all;
}

function_state *function_state_named(llvm::StringRef name)
{
    const auto found = function_states().find(name);
    return found == function_states().end() ? nullptr : &found->second;
}

void function_state_check_safety(const llvm::Function &function, function_state &state)
{
    const safety result = safety_check(function);
    state.note = result.ineligible_reason;
    state.needs_stock = result.needs_dce || result.calls_outside;
    if (result.ineligible_reason)
        state.wanted = {};
    else if (result.needs_dce || (result.calls_outside && !state.linked))
        choices_keep_dce(&state.wanted);
    if (!job.has_no_secrets && selects_may_form(function))
        choices_keep_selects(&state.wanted);
}

function_state &function_state_of(const llvm::Function &function)
{
    if (function_state *const known = function_state_named(function.getName()))
        return *known;
    function_state &state = function_states()[function.getName()] = {};
    if (const char *const options = job_options_for(function.getName().str().c_str())) {
        state.linked = job_read_options(options, FAMILY_CLANG, &state.wanted);
        // By the time that an order runs, the stock passes have removed the dead code.
        const order wanted_order = state.wanted.order;
        function_state_check_safety(function, state);
        if (!state.note)
            state.wanted.order = wanted_order;
    }
    return state;
}
