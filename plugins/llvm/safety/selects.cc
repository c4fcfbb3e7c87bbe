#include "plugins/llvm/safety/selects.h"

static bool has_call(const llvm::BasicBlock *block)
{
    return llvm::any_of(*block, [](const llvm::Instruction &instruction) {
        return llvm::isa<llvm::CallBase>(instruction) &&
               !llvm::isa<llvm::IntrinsicInst>(instruction);
    });
}

// Where one way of a branch leads, after a short block with no call. Its loads and stores may yet
// be found redundant, or be those of local variables.
static const llvm::BasicBlock *end_of_way(const llvm::BasicBlock *next)
{
    enum { MOST_INSTRUCTIONS = 16 };
    const bool is_arm = next->getSinglePredecessor() && next->getSingleSuccessor() &&
                        next->sizeWithoutDebug() <= MOST_INSTRUCTIONS && !has_call(next);
    return is_arm ? next->getSingleSuccessor() : next;
}

// The condition of a select, or of a branch that may become one; otherwise null.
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

bool selects_may_form(const llvm::Function &function)
{
    return llvm::any_of(function, [](const llvm::BasicBlock &block) {
        return may_be_secret(condition_of_select(*block.getTerminator()));
    });
}

// Whether the value comes from an argument that has no other use, as a flag does.
static bool is_from_flag(const llvm::Value *value)
{
    while (llvm::isa<llvm::CmpInst, llvm::CastInst, llvm::BinaryOperator>(value))
        value = llvm::cast<llvm::Instruction>(value)->getOperand(0);
    return llvm::isa<llvm::Argument>(value) && value->hasOneUse();
}

bool selects_depend_on_caller(const llvm::Function &function)
{
    return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction &instruction) {
        const auto *const select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
        return select && may_be_secret(select->getCondition()) &&
               (is_from_flag(select->getCondition()) ||
                (llvm::isa<llvm::Argument>(select->getTrueValue()) &&
                 llvm::isa<llvm::Argument>(select->getFalseValue())));
    });
}

// A way that stores to memory stays a branch, and so needs its weights.
static bool only_computes(const llvm::Instruction &select)
{
    const llvm::BasicBlock *const head = select.getParent();
    return !select.isTerminator() ||
           llvm::none_of(llvm::successors(head), [&](const llvm::BasicBlock *next) {
               return next->getSinglePredecessor() == head &&
                      llvm::any_of(*next, std::mem_fn(&llvm::Instruction::mayWriteToMemory));
           });
}

void selects_drop_weights(llvm::Function &function)
{
    for (llvm::Instruction &instruction : llvm::instructions(function))
        if (may_be_secret(condition_of_select(instruction)) && only_computes(instruction))
            instruction.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
}

bool selects_are_in_loops(const llvm::LoopInfo &loops)
{
    for (const llvm::Loop *const loop : loops)
        for (const llvm::BasicBlock *const block : loop->blocks())
            for (const llvm::Instruction &instruction : *block)
                if (llvm::isa<llvm::SelectInst>(instruction) &&
                    may_be_secret(condition_of_select(instruction)))
                    return true;
    return false;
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

void selects_keep_at_link(const llvm::LoopInfo &loops)
{
    for (llvm::Loop *const loop : loops.getLoopsInPreorder())
        if (loop->isInnermost() && selects_are_invariant_in(*loop))
            llvm::addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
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
