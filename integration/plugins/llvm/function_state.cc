#include "integration/plugins/llvm/function_state.h"

#include "integration/plugins/llvm/safety.h"

// By name: passes replace a function by another when they change its parameters.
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

void function_state_judge(const llvm::Function &function, function_state &state)
{
    const safety verdict = safety_judge(function);
    state.note = verdict.ineligible_reason;
    state.needs_stock = verdict.needs_dce || verdict.calls_outside;
    if (verdict.ineligible_reason)
        state.wanted = {};
    else if (verdict.needs_dce || (verdict.calls_outside && !state.linked))
        choices_keep_dce(&state.wanted);
}

function_state &function_state_of(const llvm::Function &function)
{
    if (function_state *const known = function_state_named(function.getName()))
        return *known;
    function_state &state = function_states()[function.getName()] = {};
    if (const char *const options = job_options_for(function.getName().str().c_str())) {
        state.linked = job_read_options(options, FAMILY_CLANG, &state.wanted);
        // By the time that an order runs, the stock passes have removed the dead code.
        const order steps = state.wanted.order;
        function_state_judge(function, state);
        if (!state.note)
            state.wanted.order = steps;
    }
    return state;
}
