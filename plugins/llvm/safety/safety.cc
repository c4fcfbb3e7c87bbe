#include "plugins/llvm/safety/safety.h"

#include "plugins/llvm/loop_hints.h"
#include "plugins/llvm/safety/exclusions.h"
#include "plugins/llvm/safety/floating_point.h"
#include "plugins/llvm/safety/wipes.h"

// Inlining may yet bring an object's size to any of the module's functions.
static bool module_is_fortified;

void safety_note_module(const llvm::Module &module)
{
    module_is_fortified = llvm::any_of(module, [](const llvm::Function &function) {
        return function.getIntrinsicID() == llvm::Intrinsic::objectsize;
    });
}

static const llvm::Instruction *skip_debug_and_phis(const llvm::Instruction *instruction)
{
    while (instruction &&
           (llvm::isa<llvm::PHINode>(instruction) || instruction->isDebugOrPseudoInst()))
        instruction = instruction->getNextNode();
    return instruction;
}

// Whether nothing but stores of the result and empty blocks lies between a call and the return.
static bool is_in_tail_position(const llvm::CallBase &call)
{
    enum { MOST_STEPS = 32 };
    const llvm::Instruction *next = skip_debug_and_phis(call.getNextNode());
    for (int steps = 0; next && steps < MOST_STEPS; steps++) {
        const auto *const jump = llvm::dyn_cast<llvm::BranchInst>(next);
        const llvm::Value *const address = llvm::getLoadStorePointerOperand(next);
        if (jump && jump->isUnconditional())
            next = skip_debug_and_phis(&jump->getSuccessor(0)->front());
        else if (llvm::isa<llvm::CastInst>(next) || next->isLifetimeStartOrEnd() ||
                 llvm::isa_and_nonnull<llvm::AllocaInst>(address))
            next = skip_debug_and_phis(next->getNextNode());
        else
            return llvm::isa<llvm::ReturnInst>(next);
    }
    return false;
}

static void check_call(const llvm::CallBase &call, safety &result)
{
    if (wipes_is_barrier(call))
        return;
    const llvm::Function *const caller = call.getFunction();
    const llvm::Function *const callee = call.getCalledFunction();
    if (call.isInlineAsm())
        result.ineligible_reason = HAZARD_ASSEMBLY;
    else if (call.hasFnAttr(llvm::Attribute::ReturnsTwice))
        result.ineligible_reason = HAZARD_JUMPS;
    else if (callee && callee_switches_stacks(callee->getName().str().c_str()))
        result.ineligible_reason = HAZARD_STACKS;
    if (result.ineligible_reason || (callee && callee->isIntrinsic()))
        return;
    result.calls_outside |= callee && callee->isDeclarationForLinker();
    if (!is_in_tail_position(call))
        return;
    result.needs_dce = true;
    // Threaded interpreters and state machines end in a call to another function like themselves.
    if (callee != caller && call.getFunctionType() == caller->getFunctionType())
        result.ineligible_reason = HAZARD_TAIL_CALL;
}

safety safety_check(const llvm::Function &function)
{
    safety result = {exclusions_reason(function), module_is_fortified, false, false};
    if (function.hasOptNone() || function.hasFnAttribute(llvm::Attribute::Naked) ||
        function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
        function.hasFnAttribute("interrupt"))
        result.ineligible_reason = HAZARD_OWN_OPTIONS;
    else if (!result.ineligible_reason)
        result.ineligible_reason = floating_point_ineligible_reason(function);
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        if (result.ineligible_reason)
            break;
        if (loop_has_forcing_hint(instruction))
            result.ineligible_reason = HAZARD_OWN_OPTIONS;
        else if (const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            check_call(*call, result);
    }
    return result;
}
