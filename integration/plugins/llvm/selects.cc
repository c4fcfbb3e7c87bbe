#include "integration/plugins/llvm/selects.h"

// Where one way of a branch leads, after a block that could as well run in any case.
static const llvm::BasicBlock *end_of_way(const llvm::BasicBlock *next)
{
    enum { MOST_INSTRUCTIONS = 8 };
    const auto may_always_run = [](const llvm::Instruction &instruction) {
        return instruction.isTerminator() || instruction.isDebugOrPseudoInst() ||
               llvm::isSafeToSpeculativelyExecute(&instruction);
    };
    const bool is_arm = next->getSinglePredecessor() && next->getSingleSuccessor() &&
                        next->sizeWithoutDebug() <= MOST_INSTRUCTIONS &&
                        llvm::all_of(*next, may_always_run);
    return is_arm ? next->getSingleSuccessor() : next;
}

// The condition of a select, or of a branch that only chooses between values; otherwise null.
static const llvm::Value *condition_of_select(const llvm::Instruction &instruction)
{
    if (const auto *const select = llvm::dyn_cast<llvm::SelectInst>(&instruction))
        return select->getCondition();
    const auto *const branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    return branch && branch->isConditional() &&
                   end_of_way(branch->getSuccessor(0)) == end_of_way(branch->getSuccessor(1))
               ? branch->getCondition()
               : nullptr;
}

// An address that depends on a secret has already given it away.
static bool may_be_secret(const llvm::Value *condition)
{
    const auto *const comparison = llvm::dyn_cast_or_null<llvm::CmpInst>(condition);
    return condition && !(comparison && comparison->getOperand(0)->getType()->isPointerTy());
}

void selects_drop_weights(llvm::Function &function)
{
    for (llvm::Instruction &instruction : llvm::instructions(function))
        if (may_be_secret(condition_of_select(instruction)))
            instruction.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
}

bool selects_are_invariant_in(const llvm::Loop &loop)
{
    for (const llvm::BasicBlock *const block : loop.blocks()) {
        for (const llvm::Instruction &instruction : *block) {
            const llvm::Value *const condition = condition_of_select(instruction);
            if (may_be_secret(condition) && loop.isLoopInvariant(condition))
                return true;
        }
    }
    return false;
}

void selects_keep(llvm::Function &function)
{
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        auto *const select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        if (!select || !may_be_secret(select->getCondition()))
            continue;
        select->setMetadata(llvm::LLVMContext::MD_unpredictable,
                            llvm::MDBuilder(function.getContext()).createUnpredictable());
        auto *const vector = llvm::dyn_cast<llvm::VectorType>(select->getType());
        if (vector && !select->getCondition()->getType()->isVectorTy())
            select->setCondition(llvm::IRBuilder<>(select).CreateVectorSplat(
                vector->getElementCount(), select->getCondition()));
    }
}
