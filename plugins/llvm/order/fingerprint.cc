#include "plugins/llvm/order/fingerprint.h"

uint64_t fingerprint_of(const llvm::Function &function)
{
    // Values are numbered in the order in which they first appear.
    llvm::DenseMap<const llvm::Value *, uint64_t> numbers;
    uint64_t hash = 1;
    const auto add = [&](const llvm::Value *value) {
        const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(value);
        hash = fingerprint_add(hash,
                               number ? ~number->getLimitedValue()
                                      : numbers.try_emplace(value, numbers.size()).first->second);
    };
    for (const llvm::BasicBlock &block : function) {
        add(&block);
        for (const llvm::Instruction &instruction : block) {
            if (instruction.isDebugOrPseudoInst())
                continue;
            add(&instruction);
            hash = fingerprint_add(hash, instruction.getOpcode());
            for (const llvm::Use &operand : instruction.operands())
                add(operand);
        }
    }
    return hash;
}
