#include "integration/plugins/llvm/function_state.h"

#include "integration/plugins/llvm/safety.h"

// By name: passes replace a function by another when they change its parameters.
static llvm::StringMap<subject> &subjects()
{
    static llvm::StringMap<subject> all;
    return all;
}

subject *subject_named(llvm::StringRef name)
{
    const auto found = subjects().find(name);
    return found == subjects().end() ? nullptr : &found->second;
}

void subject_judge(const llvm::Function &function, subject &state)
{
    const safety verdict = safety_judge(function);
    state.note = verdict.objection;
    state.needs_stock = verdict.needs_pruning || verdict.calls_outside;
    if (verdict.objection)
        state.wanted = {};
    else if (verdict.needs_pruning || (verdict.calls_outside && !state.linked))
        decision_keep_pruning(&state.wanted);
}

subject &subject_of(const llvm::Function &function)
{
    if (subject *const known = subject_named(function.getName()))
        return *known;
    subject &state = subjects()[function.getName()] = {};
    if (const char *const options = job_options_for(function.getName().str().c_str())) {
        state.linked = job_read_options(options, FAMILY_CLANG, &state.wanted);
        // By the time that an order runs, the stock passes have removed the dead code.
        const order steps = state.wanted.order;
        subject_judge(function, state);
        if (!state.note)
            state.wanted.order = steps;
    }
    return state;
}
