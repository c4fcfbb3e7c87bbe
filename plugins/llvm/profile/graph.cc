#include "plugins/llvm/profile/graph.h"

#include "plugins/llvm/profile/branches.h"

namespace
{

// NOLINTNEXTLINE(misc-no-recursion): it follows the inlined calls outwards
uint64_t place_of(uint64_t function, const llvm::DILocation &location)
{
    return source_place_within(
        location.getInlinedAt() ? place_of(function, *location.getInlinedAt()) : function,
        location.getLine(), location.getColumn());
}

} // namespace

void graph_report(const counted_function &key, llvm::Function &function)
{
    if (!function.getSubprogram())
        return;
    const uint64_t start = source_place_of_function(key.file, function.getSubprogram()->getLine());
    llvm::DenseMap<const llvm::BasicBlock *, unsigned> indexes;
    flow_graph_begin(&key);
    for (const llvm::BasicBlock &block : function) {
        indexes.insert({&block, indexes.size()});
        flow_graph_add_block(block.sizeWithoutDebug());
        for (const llvm::Instruction &it : block)
            if (!it.isDebugOrPseudoInst() && !llvm::isa<llvm::PHINode>(it) && it.getDebugLoc() &&
                it.getDebugLoc().getLine() > 0)
                flow_graph_add_place(place_of(start, *it.getDebugLoc()));
    }
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    const llvm::BranchProbabilityInfo probabilities(function, loops);
    const auto add_edge = [&](const llvm::Instruction &last, unsigned index,
                              const branch_edge *anchor) {
        const llvm::BranchProbability guess =
            probabilities.getEdgeProbability(last.getParent(), index);
        flow_graph_add_edge(indexes[last.getParent()], indexes[last.getSuccessor(index)],
                            static_cast<double>(guess.getNumerator()) /
                                llvm::BranchProbability::getDenominator(),
                            anchor);
    };
    const branch_list list = branches_list(function);
    llvm::SmallPtrSet<const llvm::Instruction *, 16> listed;
    for (size_t i = 0; i < list.edges.size(); i++) {
        listed.insert(list.edges[i].branch);
        add_edge(*list.edges[i].branch, list.edges[i].index, &list.anchors[i]);
    }
    for (const llvm::BasicBlock &block : function)
        for (unsigned i = 0; !listed.count(block.getTerminator()) && i < llvm::succ_size(&block);
             i++)
            add_edge(*block.getTerminator(), i, nullptr);
    flow_graph_end();
}
