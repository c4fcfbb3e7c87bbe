#include "plugins/llvm/features/ir_features.h"

#include "plugins/llvm/features/ir_work.h"

namespace
{

struct counter {
    uint32_t *count;
    llvm::SmallPtrSet<const llvm::Value *, 32> variables;
};

void count_variable(counter &state, const llvm::Value *variable, const llvm::Type *type)
{
    const bool global = llvm::isa<llvm::GlobalVariable>(variable);
    state.count[global ? IR_GLOBAL_REFERENCES : IR_LOCAL_REFERENCES]++;
    if (!state.variables.insert(variable).second)
        return;
    state.count[global ? IR_GLOBAL_VARIABLES : IR_LOCAL_VARIABLES]++;
    state.count[global ? IR_GLOBAL_POINTERS : IR_LOCAL_POINTERS] += type->isPointerTy();
}

// `accessed` says that the instruction loads from it or stores to it.
void count_operand(counter &state, const llvm::Value *operand, bool accessed)
{
    uint32_t *const count = state.count;
    const llvm::Value *const base =
        operand->getType()->isPointerTy() ? operand->stripInBoundsConstantOffsets() : operand;
    if (const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(operand)) {
        count[IR_CONSTANTS_ZERO] += number->isZero();
        count[IR_CONSTANTS_ONE] += number->isOne();
        count[IR_CONSTANTS_32_BIT] += number->getBitWidth() == 32;
        count[IR_CONSTANTS_64_BIT] += number->getBitWidth() == 64;
    } else if (llvm::isa<llvm::Function>(base)) {
        count[IR_FUNCTION_ADDRESSES]++;
    } else if (const auto *const global = llvm::dyn_cast<llvm::GlobalVariable>(base)) {
        count[IR_VARIABLE_ADDRESSES] += !accessed;
        count_variable(state, global, global->getValueType());
    } else if (const auto *const local = llvm::dyn_cast<llvm::AllocaInst>(base)) {
        count[IR_VARIABLE_ADDRESSES] += !accessed;
        count_variable(state, local, local->getAllocatedType());
    } else if (llvm::isa<llvm::Instruction>(operand) || llvm::isa<llvm::Argument>(operand)) {
        count[IR_INDIRECT_REFERENCES] += accessed;
        count_variable(state, operand, operand->getType());
    }
}

void count_assignment(uint32_t *count, const llvm::Instruction &instruction)
{
    const llvm::Value *const first = instruction.getOperand(0);
    count[IR_ASSIGNMENTS]++;
    count[IR_CONSTANT_ASSIGNMENTS] +=
        llvm::isa<llvm::StoreInst>(instruction) && llvm::isa<llvm::ConstantInt>(first);
    count[IR_POINTER_ARITHMETIC] += llvm::isa<llvm::GetElementPtrInst>(instruction);
    count[IR_UNARY_OPERATIONS] += instruction.isCast() || instruction.isUnaryOp();
    if (!instruction.isBinaryOp() && !llvm::isa<llvm::CmpInst>(instruction))
        return;
    count[IR_INTEGER_OPERATIONS] += first->getType()->isIntOrIntVectorTy();
    count[IR_FLOAT_OPERATIONS] += first->getType()->isFPOrFPVectorTy();
    count[IR_CONSTANT_OPERATIONS] += llvm::isa<llvm::ConstantInt>(first) ||
                                     llvm::isa<llvm::ConstantInt>(instruction.getOperand(1));
}

void count_call(uint32_t *count, const llvm::CallBase &call)
{
    count[call.isIndirectCall() ? IR_INDIRECT_CALLS : IR_DIRECT_CALLS]++;
    count[IR_CALLS_WITH_POINTERS] += llvm::any_of(
        call.args(), [](const llvm::Use &argument) { return argument->getType()->isPointerTy(); });
    count[IR_CALLS_WITH_MANY_ARGUMENTS] += call.arg_size() > 4;
    count[IR_CALLS_RETURNING_POINTER] += call.getType()->isPointerTy();
    count[IR_CALLS_RETURNING_INTEGER] += call.getType()->isIntegerTy();
}

// Returns whether it counts as an instruction.
bool count_instruction(counter &state, const llvm::Instruction &instruction)
{
    const auto *const branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const auto *const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!counts_as_instruction(instruction))
        return false;
    // Intrinsics such as fmuladd and smax are operations.
    if (call && (!intrinsic || llvm::isa<llvm::MemIntrinsic>(intrinsic)))
        count_call(state.count, *call);
    else if (!instruction.isTerminator() && instruction.getNumOperands() > 0)
        count_assignment(state.count, instruction);
    state.count[IR_FLOAT_OPERATIONS] += intrinsic && intrinsic->getType()->isFPOrFPVectorTy();
    state.count[IR_CONDITIONAL_BRANCHES] += branch != nullptr;
    state.count[IR_SWITCHES] += llvm::isa<llvm::SwitchInst>(instruction);
    if (!instruction.getType()->isVoidTy())
        count_variable(state, &instruction, instruction.getType());
    for (const llvm::Use &operand : instruction.operands())
        if (!call || !call->isCallee(&operand) || call->isIndirectCall())
            count_operand(state, operand,
                          operand == llvm::getLoadStorePointerOperand(&instruction));
    return true;
}

void count_edges(uint32_t *count, const llvm::BasicBlock &block)
{
    const llvm::Instruction *const last = block.getTerminator();
    const unsigned out = last->getNumSuccessors();
    for (unsigned i = 0; i < out; i++) {
        count[IR_CRITICAL_EDGES] += llvm::isCriticalEdge(last, i);
        count[IR_ABNORMAL_EDGES] += llvm::isa<llvm::IndirectBrInst>(last);
    }
    count[IR_UNCONDITIONAL_BRANCHES] += out == 1 && last->getSuccessor(0) != block.getNextNode();
}

} // namespace

void ir_features_read(llvm::Function &function, features *values)
{
    counter state = {values->of, {}};
    block_shape total = {};
    for (const llvm::BasicBlock &block : function) {
        // GCC has edges from the function's entry and to its exit.
        block_shape shape = {};
        shape.predecessors = llvm::pred_size(&block) + block.isEntryBlock();
        shape.successors =
            llvm::succ_size(&block) + llvm::isa<llvm::ReturnInst>(block.getTerminator());
        for (const llvm::Instruction &instruction : block) {
            const bool phi = llvm::isa<llvm::PHINode>(instruction);
            shape.phis += phi;
            shape.phi_arguments += phi ? instruction.getNumOperands() : 0;
            shape.instructions += count_instruction(state, instruction);
        }
        count_edges(values->of, block);
        block_count(&shape, &total, values);
    }
    blocks_finish(&total, values);
    ir_work_read(function, values);
}
