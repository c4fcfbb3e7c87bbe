#include "plugins/llvm/dispatch/limits.h"

namespace
{

enum { SSE_BYTES = 16 };

// With AVX, such a value is passed in another way.
// NOLINTNEXTLINE(misc-no-recursion): it follows the nesting of a type
bool holds_wide_vector(llvm::Type *type, const llvm::DataLayout &layout)
{
    if (type->isVectorTy())
        return layout.getTypeStoreSize(type) > SSE_BYTES;
    for (llvm::Type *const part : type->subtypes())
        if (!type->isPointerTy() && holds_wide_vector(part, layout))
            return true;
    return false;
}

bool passes_wide_vector(const llvm::Instruction &instruction)
{
    const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call || llvm::isa<llvm::IntrinsicInst>(call))
        return false;
    const llvm::DataLayout &layout = call->getModule()->getDataLayout();
    for (unsigned i = 0; i < call->arg_size(); i++)
        if (holds_wide_vector(call->isByValArgument(i) ? call->getParamByValType(i)
                                                       : call->getArgOperand(i)->getType(),
                              layout))
            return true;
    return holds_wide_vector(call->getType(), layout);
}

// Clang lists every feature that the options turn on, and those that they turn off.
bool target_allows_version(const llvm::Function &function)
{
    const llvm::Module &module = *function.getParent();
    const llvm::Triple triple(module.getTargetTriple());
    llvm::SmallVector<llvm::StringRef, 32> listed;
    function.getFnAttribute("target-features").getValueAsString().split(listed, ',');
    for (const char *const feature :
         {"+avx2", "-avx2", "-avx", "-sse4.2", "-sse4.1", "-ssse3", "-sse3", "-vzeroupper"})
        if (llvm::is_contained(listed, feature))
            return false;
    const auto model = module.getCodeModel();
    return triple.getArch() == llvm::Triple::x86_64 && !triple.isX32() &&
           triple.isOSBinFormatELF() && llvm::is_contained(listed, "+sse2") &&
           (!model || *model == llvm::CodeModel::Small);
}

// These put code or notes of their own at a function's start, or keep lists of functions.
bool is_instrumented(const llvm::Function &function)
{
    for (const char *const name :
         {"instrument-function-entry-inlined", "instrument-function-exit-inlined", "fentry-call",
          "patchable-function", "patchable-function-entry", "function-instrument",
          "xray-instruction-threshold", "split-stack"})
        if (function.hasFnAttribute(name))
            return true;
    for (const llvm::Attribute::AttrKind kind :
         {llvm::Attribute::SanitizeAddress, llvm::Attribute::SanitizeHWAddress,
          llvm::Attribute::SanitizeMemory, llvm::Attribute::SanitizeThread,
          llvm::Attribute::SafeStack, llvm::Attribute::SpeculativeLoadHardening})
        if (function.hasFnAttribute(kind))
            return true;
    return function.hasPrologueData() || function.hasPrefixData();
}

// LLVM's guaranteed tail call can overwrite a structure that is passed on the stack.
bool is_called_plainly(const llvm::Function &function)
{
    const llvm::CallingConv::ID convention = function.getCallingConv();
    return (convention == llvm::CallingConv::C || convention == llvm::CallingConv::Fast) &&
           !function.isVarArg() && !function.hasFnAttribute("no_caller_saved_registers") &&
           !holds_wide_vector(function.getFunctionType(), function.getParent()->getDataLayout()) &&
           llvm::none_of(function.args(), [](const llvm::Argument &argument) {
               return argument.hasPassPointeeByValueCopyAttr() || argument.hasNestAttr();
           });
}

// With AVX, LLVM would rely on an alignment of more than 16 bytes, which a program that uses
// malloc() may never have had.
bool claims_alignment(const llvm::Value *address, llvm::MaybeAlign alignment)
{
    return alignment.valueOrOne() > SSE_BYTES &&
           !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(llvm::getUnderlyingObject(address));
}

bool call_forbids_version(const llvm::CallBase &call)
{
    const auto *const fill = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
    const auto *const copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
    const llvm::Intrinsic::ID intrinsic = call.getIntrinsicID();
    return intrinsic == llvm::Intrinsic::returnaddress ||
           intrinsic == llvm::Intrinsic::addressofreturnaddress ||
           intrinsic == llvm::Intrinsic::frameaddress ||
           intrinsic == llvm::Intrinsic::eh_dwarf_cfa ||
           intrinsic == llvm::Intrinsic::eh_unwind_init || call.cannotDuplicate() ||
           call.hasFnAttr("dontcall-warn") || passes_wide_vector(call) ||
           (fill && claims_alignment(fill->getRawDest(), fill->getDestAlign())) ||
           (copy && claims_alignment(copy->getRawSource(), copy->getSourceAlign()));
}

// Where the order of a sum is free, it follows the width of the vectors. One program would then
// give different results on different machines.
bool may_be_regrouped(const llvm::Instruction &instruction)
{
    return llvm::isa<llvm::FPMathOperator>(instruction) &&
           (instruction.hasAllowReassoc() || instruction.hasAllowReciprocal() ||
            instruction.hasApproxFunc() || instruction.hasNoSignedZeros() ||
            instruction.hasNoNaNs());
}

bool forbids_version(const llvm::Instruction &instruction)
{
    if (const auto *const load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
        return claims_alignment(load->getPointerOperand(), load->getAlign());
    if (const auto *const store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
        return claims_alignment(store->getPointerOperand(), store->getAlign());
    const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return instruction.getParent()->hasAddressTaken() || may_be_regrouped(instruction) ||
           (call && call_forbids_version(*call));
}

} // namespace

bool dispatch_limits_allow(const llvm::Function &function)
{
    return function.hasName() && !function.isDeclarationForLinker() && !function.hasOptSize() &&
           !function.hasSection() && !function.hasFnAttribute("implicit-section-name") &&
           target_allows_version(function) && is_called_plainly(function) &&
           !is_instrumented(function) &&
           llvm::none_of(llvm::instructions(function), forbids_version);
}

bool dispatch_limits_calls_wide(const llvm::Function &function)
{
    return llvm::any_of(llvm::instructions(function), passes_wide_vector);
}
