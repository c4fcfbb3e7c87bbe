#include "plugins/llvm/loop_hints.h"

llvm::StringRef loop_hint_name(const llvm::Metadata *operand)
{
    const auto *const hint = llvm::dyn_cast_or_null<llvm::MDNode>(operand);
    const auto *const name = hint && hint->getNumOperands() > 0
                                 ? llvm::dyn_cast_or_null<llvm::MDString>(hint->getOperand(0))
                                 : nullptr;
    return name ? name->getString() : "";
}

static bool is_forcing_hint(const llvm::Metadata *operand)
{
    const llvm::StringRef name = loop_hint_name(operand);
    const llvm::StringRef kind = name.rsplit('.').second;
    if (!starts_with(name, "llvm.loop.") ||
        (kind != "enable" && kind != "full" && kind != "count" && kind != "width"))
        return false;
    const auto *const hint = llvm::cast<llvm::MDNode>(operand);
    const auto *const value =
        hint->getNumOperands() > 1
            ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(hint->getOperand(1))
            : nullptr;
    return !value || value->getZExtValue() > (kind == "enable" ? 0U : 1U);
}

bool loop_has_forcing_hint(const llvm::Instruction &instruction)
{
    const llvm::MDNode *const id =
        instruction.isTerminator() ? instruction.getMetadata(llvm::LLVMContext::MD_loop) : nullptr;
    return id && llvm::any_of(id->operands(), is_forcing_hint);
}

// LLVM requires the node's first operand to be the node itself.
llvm::MDNode *loop_id(llvm::LLVMContext &context, llvm::ArrayRef<llvm::Metadata *> hints)
{
    llvm::SmallVector<llvm::Metadata *, 8> operands = {nullptr};
    operands.append(hints.begin(), hints.end());
    llvm::MDNode *const id = llvm::MDNode::getDistinct(context, operands);
    id->replaceOperandWith(0, id);
    return id;
}

void loop_remove_forcing_hints(llvm::Function &function)
{
    llvm::DenseMap<llvm::MDNode *, llvm::MDNode *> replacements;
    for (llvm::BasicBlock &block : function) {
        llvm::Instruction *const last = block.getTerminator();
        if (!loop_has_forcing_hint(*last))
            continue;
        llvm::MDNode *const id = last->getMetadata(llvm::LLVMContext::MD_loop);
        llvm::SmallVector<llvm::Metadata *, 8> kept;
        for (llvm::Metadata *const hint : llvm::drop_begin(id->operands()))
            if (!is_forcing_hint(hint))
                kept.push_back(hint);
        last->setMetadata(
            llvm::LLVMContext::MD_loop,
            replacements.try_emplace(id, loop_id(function.getContext(), kept)).first->second);
    }
}
