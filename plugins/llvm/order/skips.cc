#include "plugins/llvm/order/skips.h"

#include "plugins/llvm/order/order.h"
#include "plugins/llvm/safety/exclusions.h"
#include "plugins/llvm/safety/floating_point.h"
#include "plugins/llvm/safety/selects.h"

namespace
{

// Each option with the pass that it turns off. LLVM names a pass on the IR by its class, and a pass
// of the back end by its description.
const char *const skipped_passes[][2] = {
    {"-fno-slp-vectorize", "SLPVectorizerPass"},
    {"-fno-licm", "LICMPass"},
    {"-fno-vector-combine", "VectorCombinePass"},
    {"-fno-loop-sink", "LoopSinkPass"},
    {"-fno-gvn", "GVNPass"},
    {"-fno-jump-threading", "JumpThreadingPass"},
    {"-fno-correlated-propagation", "CorrelatedValuePropagationPass"},
    {"-fno-reassociate", "ReassociatePass"},
    {"-fno-indvars", "IndVarSimplifyPass"},
    {"-fno-loop-unswitch", "SimpleLoopUnswitchPass"},
    {"-fno-early-cse", "EarlyCSEPass"},
    {"-fno-instcombine", "InstCombinePass"},
    {"-fno-simplifycfg", "SimplifyCFGPass"},
    {"-fno-loop-reduce", "Loop Strength Reduction"},
    {"-fno-constant-hoisting", "Constant Hoisting"},
    {"-fno-early-tail-duplication", "Early Tail Duplication"},
    {"-fno-tail-duplication", "Tail Duplication"},
    {"-fno-cmov-conversion", "X86 cmov Conversion"},
    {"-fno-early-machine-licm", "Early Machine Loop Invariant Code Motion"},
    {"-fno-machine-licm", "Machine Loop Invariant Code Motion"},
    {"-fno-machine-cse", "Machine Common Subexpression Elimination"},
    {"-fno-machine-sink", "Machine code sinking"},
    {"-fno-machine-scheduler", "Machine Instruction Scheduler"},
    {"-fno-machine-combiner", "Machine InstCombiner"},
    {"-fno-branch-folding", "Control Flow Optimizer"},
    {"-fno-block-placement", "Branch Probability Basic Block Placement"},
    {"-fno-fixup-setcc", "X86 Fixup SetCC"},
    {"-fno-fixup-byte-word", "X86 Byte/Word Instruction Fixup"},
};

// The knob that skips a pass, or KNOB_COUNT.
size_t knob_that_skips(llvm::StringRef pass)
{
    static const llvm::StringMap<size_t> by_pass = [] {
        llvm::StringMap<size_t> found;
        size_t knob;
        size_t choice;
        for (const auto &row : skipped_passes)
            if (knob_find(row[0], strlen(row[0]), &knob, &choice))
                found[row[1]] = knob;
        return found;
    }();
    const auto found = by_pass.find(pass);
    return found == by_pass.end() ? +KNOB_COUNT : found->second;
}

const llvm::Module *gated_module;

// The back end takes the functions in the module's order. `function` is null before the first.
const llvm::Function *function_after(const llvm::Function *function)
{
    auto next = function ? std::next(function->getIterator()) : gated_module->begin();
    while (next != gated_module->end() && next->isDeclaration())
        ++next;
    return next == gated_module->end() ? nullptr : &*next;
}

// The function that a pass is about to run on. The description of a loop does not name it, and a
// pass on loops can be the first. No such pass comes after those on machine code.
const llvm::Function *function_of_pass(llvm::StringRef pass, llvm::StringRef ir)
{
    static const llvm::Function *current;
    static bool has_machine_code = true;
    const llvm::Function *const before = current;
    if (ir.consume_front("function ("))
        current = gated_module->getFunction(ir.drop_back());
    else if (has_machine_code && ir.consume_front("loop"))
        current = function_after(current);
    has_machine_code =
        knob_that_skips(pass) == KNOB_MACHINE_CSE || (has_machine_code && current == before);
    return current;
}

bool back_end_may_run(llvm::StringRef pass, llvm::StringRef ir)
{
    const llvm::Function *const function = function_of_pass(pass, ir);
    const function_state *const current =
        function ? function_state_named(function->getName()) : nullptr;
    const size_t knob = current ? knob_that_skips(pass) : +KNOB_COUNT;
    return knob == KNOB_COUNT ||
           !(current->applied.of[knob] || (knob == KNOB_CMOV_CONVERSION && current->keeps_selects));
}

pass_gate<back_end_may_run> back_end_gate;

void gate_back_end(llvm::Function &function)
{
    gated_module = function.getParent();
    function.getContext().setOptPassGate(back_end_gate);
}

} // namespace

bool skips_allow(llvm::StringRef pass, const llvm::Any &ir)
{
    const llvm::Loop *const loop = ir_as<llvm::Loop>(ir);
    const llvm::Function *const function =
        loop ? loop->getHeader()->getParent() : ir_as<llvm::Function>(ir);
    if (!function || order_is_running())
        return true;
    function_state &state = function_state_of(*function);
    const size_t knob = knob_that_skips(pass);
    // Only -O3 unswitches a loop by copying it.
    if (knob == KNOB_LOOP_UNSWITCH && loop && job.inlining_options && !job.has_no_secrets &&
        selects_are_invariant_in(*loop))
        return false;
    if (knob == KNOB_COUNT || !state.wanted.of[knob] ||
        (!state.past_inlining && exclusions_could_inline(*function)))
        return !state.skipping_stock;
    if (!state.past_inlining && floating_point_early_hazard()) {
        state.restriction = floating_point_early_hazard();
        return true;
    }
    state.applied.of[knob] = state.wanted.of[knob];
    return false;
}

void skips_prepare_backend(llvm::Function &function, function_state &state)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (knobs[knob].phase != PHASE_BACK_END || knob_is_for(knob, FAMILY_GCC))
            continue;
        state.applied.of[knob] = state.wanted.of[knob];
    }
    gate_back_end(function);
}

void skips_keep_selects(llvm::Function &function, function_state &state)
{
    state.keeps_selects = true;
    gate_back_end(function);
}
