#include "plugins/llvm/calls/libc.h"

#include "plugins/llvm/code.h"

extern "C" {
#include "plugins/common/libc_calls.h"
}

namespace
{

char letter_for(const llvm::Type *type)
{
    if (type->isPointerTy())
        return type->getPointerAddressSpace() == 0 ? 'p' : '?';
    return type->isIntegerTy(32) ? 'i' : type->isIntegerTy(64) ? 'n' : '?';
}

int64_t constant_in(const llvm::Value *argument)
{
    if (const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(argument))
        return static_cast<int64_t>(number->getLimitedValue(INT64_MAX));
    return argument->getType()->isPointerTy()
               ? static_cast<int64_t>(llvm::GetStringLength(argument)) - 1
               : -1;
}

// The intrinsics for copies have no result, and one more argument.
libc_call describe_call(llvm::CallBase &call, const std::string &name)
{
    const auto *const copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
    const llvm::Function &caller = *call.getFunction();
    libc_call it = {};
    it.name = name.c_str();
    it.signature[0] = copy ? 'p' : letter_for(call.getType());
    it.is_builtin = !call.isNoBuiltin() && !call.isVolatile() &&
                    !caller.hasFnAttribute("no-builtins") &&
                    !caller.hasFnAttribute("no-builtin-" + name);
    it.is_only_tested_for_zero = llvm::isOnlyUsedInZeroEqualityComparison(&call);
    it.statement = to_code<code_statement>(&call);
    it.result = call.use_empty() ? nullptr : to_code<code_value>(&call);
    it.result_type = to_code<code_type>(call.getType());
    for (unsigned i = 0; i < call.arg_size() && i < LIBC_MOST_ARGUMENTS; i++) {
        it.signature[i + 1] = letter_for(call.getArgOperand(i)->getType());
        it.arguments[i] = to_code<code_value>(call.getArgOperand(i));
        it.constants[i] = constant_in(call.getArgOperand(i));
    }
    return it;
}

// A call that ends in no return, or that a profile has never seen, is not worth its bytes.
bool is_rare(const llvm::BasicBlock &block, const llvm::BlockFrequencyInfo &frequencies)
{
    enum { RARELY = 50 };
    const auto count = frequencies.getBlockProfileCount(&block);
    return (count && *count == 0) ||
           frequencies.getBlockFreq(&block).getFrequency() <
               frequencies.getBlockFreq(&block.getParent()->getEntryBlock()).getFrequency() /
                   RARELY;
}

} // namespace

llvm::StringRef libc_name_of(const llvm::CallBase &call)
{
    if (llvm::isa<llvm::MemTransferInst>(call))
        return llvm::isa<llvm::MemMoveInst>(call) ? "memmove" : "memcpy";
    const llvm::Function *const callee = call.getCalledFunction();
    return callee && callee->isDeclaration() && call.arg_size() <= LIBC_MOST_ARGUMENTS
               ? callee->getName()
               : "";
}

void libc_inline_calls(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                       function_state &state)
{
    const llvm::Triple triple(function.getParent()->getTargetTriple());
    if (triple.getArch() != llvm::Triple::x86_64 || triple.isX32() || state.wanted.of[KNOB_SMALL])
        return;
    llvm::SmallVector<std::pair<llvm::CallBase *, knob_name>, 8> calls;
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const knob_name knob = call ? libc_knob_for(libc_name_of(*call).str().c_str()) : KNOB_COUNT;
        if (knob != KNOB_COUNT && state.wanted.of[knob] && !call->isMustTailCall() &&
            !is_rare(*call->getParent(),
                     analyses.getResult<llvm::BlockFrequencyAnalysis>(function)) &&
            (state.wanted.of[knob] != LIBC_IN_LOOPS ||
             analyses.getResult<llvm::LoopAnalysis>(function).getLoopFor(call->getParent())))
            calls.push_back({call, knob});
    }
    if (calls.empty())
        return;
    code_select_function(function);
    for (const auto &[call, knob] : calls) {
        const std::string name = libc_name_of(*call).str();
        const libc_call described = describe_call(*call, name);
        code_begin(described.statement);
        if (libc_inline(&described))
            state.applied.of[knob] = state.wanted.of[knob];
    }
    code_end();
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
}
