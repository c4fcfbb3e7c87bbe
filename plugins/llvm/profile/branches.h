// Describes a function's branches by their anchors; see plugins/common/anchors.h.
#ifndef MLCC_PLUGINS_LLVM_PROFILE_BRANCHES_H
#define MLCC_PLUGINS_LLVM_PROFILE_BRANCHES_H

#include "plugins/llvm/llvm.h"

struct successor {
    llvm::Instruction *branch;
    unsigned index;
};

// The edges that leave a condition, a switch or a computed goto, and the anchor of each. Those of
// one block follow each other.
struct branch_list {
    llvm::SmallVector<successor, 32> edges;
    llvm::SmallVector<branch_edge, 32> anchors;
};

branch_list branches_list(llvm::Function &function);
// A hash of the control flow and of what each branch tests. If it is the same for two versions of a
// function, LLVM's counters for one hold for the other.
uint64_t branches_shape(llvm::Function &function);

#endif
