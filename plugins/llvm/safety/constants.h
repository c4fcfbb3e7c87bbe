// Finds the floating-point values that some optimisation could turn into constants: by unrolling a
// loop, copying a path, forwarding a store or inlining a call. It errs towards "could".
#ifndef MLCC_PLUGINS_LLVM_SAFETY_CONSTANTS_H
#define MLCC_PLUGINS_LLVM_SAFETY_CONSTANTS_H

#include "plugins/llvm/llvm.h"

// Whether it is a floating-point number or a vector of them.
bool is_float(const llvm::Value *value);

class possible_constants
{
  public:
    // The bodies are not changed.
    possible_constants(llvm::ArrayRef<const llvm::Function *> bodies, inlining_reach how_far);

    // Every integer counts as a possible constant.
    bool contains(const llvm::Value *value) const;

  private:
    bool is_table(const llvm::Value *object) const;
    const llvm::Value *object_at(const llvm::Value *pointer) const;
    bool load_is_constant(const llvm::Value *pointer, const llvm::Metadata *type) const;
    bool result_is_constant(const llvm::Instruction &instruction) const;
    void add_store(const llvm::Value *pointer, const llvm::Metadata *type);
    void visit_call(const llvm::CallBase &call);
    void visit(const llvm::Instruction &instruction);

    const inlining_reach reach;
    // Instructions, parameters, and functions that may return a constant.
    llvm::SmallPtrSet<const llvm::Value *, 32> values;
    // The objects that may hold a constant, each with the type stored. Null stands for any.
    llvm::DenseSet<std::pair<const llvm::Value *, const llvm::Metadata *>> stores;
    bool everything;
    bool table_escapes = false; // a pointer of unknown origin may point to constant data
};

#endif
