#include "plugins/llvm/profile/branches.h"

namespace
{

// Describes a value by the symbols, parameters and constants that it is computed from. Clang keeps
// no names of local variables or of fields, but a field shows as the constant in its address.
// NOLINTNEXTLINE(misc-no-recursion): `depth` limits it
uint64_t add_value(uint64_t hash, const llvm::Value *value, int depth = 4)
{
    if (const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(value))
        return fingerprint_add(hash, number->getValue().getLimitedValue());
    if (const auto *const number = llvm::dyn_cast<llvm::ConstantFP>(value))
        return fingerprint_add(hash, number->getValueAPF().bitcastToAPInt().getLimitedValue());
    if (const auto *const parameter = llvm::dyn_cast<llvm::Argument>(value))
        return fingerprint_add(anchor_add_name(hash, "parameter"), parameter->getArgNo());
    // A string literal's name has a number that other edits change.
    if (const auto *const global = llvm::dyn_cast<llvm::GlobalValue>(value))
        return global->hasPrivateLinkage() ? hash
                                           : anchor_add_name(hash, global->getName().str().c_str());
    const auto *const operation = llvm::dyn_cast<llvm::Operator>(value);
    if (!operation || depth == 0 || llvm::isa<llvm::PHINode>(value))
        return hash;
    if (const auto *const call = llvm::dyn_cast<llvm::CallBase>(value))
        return add_value(hash, call->getCalledOperand(), depth - 1);
    hash = anchor_add_name(hash, llvm::Instruction::getOpcodeName(operation->getOpcode()));
    if (const auto *const comparison = llvm::dyn_cast<llvm::CmpInst>(value))
        hash = fingerprint_add(hash, comparison->getPredicate());
    for (const llvm::Value *const operand : operation->operands())
        hash = fingerprint_add(add_value(hash, operand, depth - 1), 1);
    return hash;
}

// Two loop variables look alike, so `a < b` could not be told from `b < a` but for their order.
bool compares_in_order(const llvm::CmpInst &comparison)
{
    const auto *const left = llvm::dyn_cast<llvm::Instruction>(comparison.getOperand(0));
    const auto *const right = llvm::dyn_cast<llvm::Instruction>(comparison.getOperand(1));
    return left && right && llvm::isa<llvm::PHINode>(left) && llvm::isa<llvm::PHINode>(right) &&
           left->getParent() == right->getParent() && left->comesBefore(right);
}

void add_edge(branch_list &list, successor edge, uint64_t test, uint64_t outcome)
{
    list.edges.push_back(edge);
    list.anchors.push_back({anchor_of(test, outcome), false, 0});
}

// A condition and its negation get the same two anchors, so a count stays with what it counted.
void add_condition(llvm::BranchInst &branch, branch_list &list)
{
    unsigned holds = 0;
    uint64_t test = 1;
    if (const auto *const comparison = llvm::dyn_cast<llvm::CmpInst>(branch.getCondition())) {
        holds = comparison->getInversePredicate() < comparison->getPredicate();
        test = fingerprint_add(
            compares_in_order(*comparison) ? 2 : 1,
            std::min(comparison->getPredicate(), comparison->getInversePredicate()));
        for (const llvm::Value *const operand : comparison->operands())
            test = fingerprint_add(add_value(test, operand), 1);
    } else {
        test = add_value(test, branch.getCondition());
    }
    add_edge(list, {&branch, holds}, test, 1);
    add_edge(list, {&branch, 1 - holds}, test, 2);
}

void add_switch(llvm::SwitchInst &choice, branch_list &list)
{
    const uint64_t test = add_value(2, choice.getCondition());
    add_edge(list, {&choice, 0}, test, 1);
    for (const auto &option : choice.cases())
        add_edge(list, {&choice, option.getSuccessorIndex()}, test,
                 add_value(1, option.getCaseValue()));
}

} // namespace

branch_list branches_list(llvm::Function &function)
{
    branch_list list;
    for (llvm::BasicBlock &block : function) {
        llvm::Instruction *const last = block.getTerminator();
        const unsigned ways = last->getNumSuccessors();
        if (ways < 2)
            continue;
        if (auto *const branch = llvm::dyn_cast<llvm::BranchInst>(last))
            add_condition(*branch, list);
        else if (auto *const choice = llvm::dyn_cast<llvm::SwitchInst>(last))
            add_switch(*choice, list);
        // Labels have no names either, so these match only while their number stays the same.
        for (unsigned i = 0; llvm::isa<llvm::IndirectBrInst>(last) && i < ways; i++)
            add_edge(list, {last, i}, fingerprint_add(3, ways), i);
    }
    return list;
}

uint64_t branches_shape(llvm::Function &function)
{
    llvm::DenseMap<const llvm::BasicBlock *, unsigned> places;
    uint64_t shape = 1;
    for (const llvm::BasicBlock &block : function) {
        places.insert({&block, places.size()});
        shape = fingerprint_add(shape, llvm::pred_size(&block) << 16 | llvm::succ_size(&block));
    }
    const branch_list list = branches_list(function);
    for (size_t i = 0; i < list.edges.size(); i++)
        shape = fingerprint_add(fingerprint_add(shape, list.anchors[i].anchor),
                                places[list.edges[i].branch->getSuccessor(list.edges[i].index)]);
    return shape;
}
