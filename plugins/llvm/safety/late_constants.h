// Like constants.h, for a function whose scalar passes are over. What follows is vectorising,
// unrolling and local clean-ups, which make far fewer constants.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_LATE_CONSTANTS_H
#define MLCC_PLUGINS_LLVM_SAFETY_LATE_CONSTANTS_H

#include "plugins/llvm/llvm.h"

class late_constants
{
  public:
    // The function is not changed.
    explicit late_constants(llvm::Function &function);

    bool contains(const llvm::Value *value) const;

  private:
    void find_lasting_loops(llvm::Function &function);
    bool may_be_forwarded(const llvm::Instruction &store, const llvm::LoadInst &load) const;
    bool result_is_constant(const llvm::Instruction &instruction) const;

    llvm::DominatorTree dominators;
    llvm::LoopInfo loops;
    // Those that stay loops with any vectors, and those of them that are never vectorised.
    llvm::SmallPtrSet<const llvm::Loop *, 8> lasting, scalar;
    llvm::SmallPtrSet<const llvm::Value *, 32> values;
    llvm::SmallSetVector<const llvm::Instruction *, 8> stores; // of such values
};

#endif
