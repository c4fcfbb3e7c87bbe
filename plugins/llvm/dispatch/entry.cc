// Attributes are named by their spelling here, since LLVM's versions have different sets of them.
#include "plugins/llvm/dispatch/entry.h"

namespace
{

llvm::InlineAsm *detection_assembly(llvm::LLVMContext &context)
{
    std::string text;
    for (const char letter : llvm::StringRef(dispatch_detection))
        text.append(letter == '$' ? 2 : 1, letter);
    return llvm::InlineAsm::get(llvm::FunctionType::get(llvm::Type::getInt8Ty(context), false),
                                text, "={al},~{rbx},~{rcx},~{rdx},~{flags}", true);
}

void copy_attributes(const llvm::Function &from, llvm::Function &to)
{
    for (const char *const name : {"target-cpu", "target-features", "frame-pointer"})
        if (from.hasFnAttribute(name))
            to.addFnAttr(from.getFnAttribute(name));
    for (const char *const name : {"uwtable", "fn_ret_thunk_extern"}) {
        const llvm::Attribute::AttrKind kind = llvm::Attribute::getAttrKindFromName(name);
        if (kind != llvm::Attribute::None && from.hasFnAttribute(kind))
            to.addFnAttr(from.getFnAttribute(kind));
    }
}

// The function now reads and writes the state, which matters if LTO optimises it again.
void forget_memory_effects(llvm::Function &function)
{
    for (const char *const name : {"memory", "readnone", "readonly", "writeonly", "argmemonly",
                                   "inaccessiblememonly", "inaccessiblemem_or_argmemonly"})
        if (const llvm::Attribute::AttrKind kind = llvm::Attribute::getAttrKindFromName(name))
            function.removeFnAttr(kind);
}

// Leaves in the first block the allocations of the fixed frame, and the places of the arguments for
// a debugger. That block then leads to `next`. Returns the block with the rest.
llvm::BasicBlock *split_entry_block(llvm::Function &function, llvm::BasicBlock *next)
{
    llvm::BasicBlock &entry = function.getEntryBlock();
    const auto is_fixed = [](const llvm::Instruction &instruction) {
        const auto *const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        return local && local->isStaticAlloca();
    };
    llvm::Instruction &first = *llvm::find_if(entry, [&](const llvm::Instruction &instruction) {
        return !is_fixed(instruction) && !instruction.isDebugOrPseudoInst();
    });
    llvm::SmallVector<llvm::Instruction *, 8> later;
    for (llvm::Instruction *at = &first; at; at = at->getNextNode())
        if (is_fixed(*at))
            later.push_back(at);
    llvm::BasicBlock *const body = entry.splitBasicBlock(first.getIterator());
    entry.getTerminator()->setSuccessor(0, next);
    entry.getTerminator()->setDebugLoc({});
    for (llvm::Instruction *const local : later)
        local->moveBefore(entry, entry.getTerminator()->getIterator());
    return body;
}

void jump_to_version(llvm::IRBuilder<> &builder, llvm::Function &function, llvm::Function &version)
{
    llvm::SmallVector<llvm::Value *, 8> arguments;
    for (llvm::Argument &argument : function.args())
        arguments.push_back(&argument);
    llvm::CallInst *const call = builder.CreateCall(&version, arguments);
    call->setCallingConv(version.getCallingConv());
    call->setAttributes(version.getAttributes().removeFnAttributes(function.getContext()));
    call->setTailCallKind(llvm::CallInst::TCK_MustTail);
    if (call->getType()->isVoidTy())
        builder.CreateRetVoid();
    else
        builder.CreateRet(call);
}

} // namespace

processor_test dispatch_entry_make_test(llvm::Function &model)
{
    llvm::Module &module = *model.getParent();
    llvm::IRBuilder<> builder(module.getContext());
    auto *const state = new llvm::GlobalVariable(
        module, builder.getInt8Ty(), false, llvm::GlobalValue::PrivateLinkage,
        builder.getInt8(DISPATCH_UNKNOWN), "mlcc.dispatch.state");
    llvm::Function *const detector =
        llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                               llvm::GlobalValue::PrivateLinkage, "mlcc.dispatch.detect", module);
    // Its callers then need not move their arguments out of the way.
    detector->setCallingConv(llvm::CallingConv::PreserveAll);
    copy_attributes(model, *detector);
    for (const llvm::Attribute::AttrKind kind :
         {llvm::Attribute::NoUnwind, llvm::Attribute::NoInline, llvm::Attribute::OptimizeForSize})
        detector->addFnAttr(kind);
    detector->setSection(".text"); // which every object has
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", detector));
    builder
        .CreateAlignedStore(builder.CreateCall(detection_assembly(module.getContext())), state,
                            llvm::Align(1))
        ->setAtomic(llvm::AtomicOrdering::Monotonic);
    builder.CreateRetVoid();
    return {state, detector};
}

void dispatch_entry_insert(llvm::Function &function, llvm::Function &version,
                           const processor_test &test)
{
    // Neither version may seem cold to the back end.
    enum { OFTEN = 1 << 20, ONCE = 1 };
    llvm::LLVMContext &context = function.getContext();
    llvm::BasicBlock *const choose = llvm::BasicBlock::Create(context, "", &function);
    llvm::BasicBlock *const wide = llvm::BasicBlock::Create(context, "", &function);
    llvm::BasicBlock *const other = llvm::BasicBlock::Create(context, "", &function);
    llvm::BasicBlock *const detect = llvm::BasicBlock::Create(context, "", &function);
    llvm::BasicBlock *const baseline = split_entry_block(function, choose);
    forget_memory_effects(function);

    llvm::IRBuilder<> builder(choose);
    if (llvm::DISubprogram *const scope = function.getSubprogram())
        builder.SetCurrentDebugLocation(
            llvm::DILocation::get(context, scope->getScopeLine(), 0, scope));
    llvm::MDBuilder metadata(context);
    llvm::LoadInst *const state =
        builder.CreateAlignedLoad(builder.getInt8Ty(), test.state, llvm::Align(1));
    state->setAtomic(llvm::AtomicOrdering::Monotonic);
    builder.CreateCondBr(builder.CreateICmpEQ(state, builder.getInt8(DISPATCH_AVX2)), wide, other,
                         metadata.createBranchWeights(OFTEN, OFTEN));

    builder.SetInsertPoint(wide);
    jump_to_version(builder, function, version);

    builder.SetInsertPoint(other);
    builder.CreateCondBr(builder.CreateIsNull(state), detect, baseline,
                         metadata.createBranchWeights(ONCE, OFTEN));

    builder.SetInsertPoint(detect);
    builder.CreateCall(test.detector)->setCallingConv(test.detector->getCallingConv());
    builder.CreateBr(choose);
}
