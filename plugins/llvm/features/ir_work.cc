// The analyses are computed here and then dropped, because a cached one could change what later
// passes do.
#include "plugins/llvm/features/ir_work.h"

#include "plugins/llvm/calls/libc.h"

// If `value` is another value plus a constant, or a conversion of one, returns that other value.
// Otherwise returns `value`.
static const llvm::Value *strip_step(const llvm::Value *value)
{
    const auto *const step = llvm::dyn_cast<llvm::Instruction>(value);
    const bool adds =
        step &&
        (step->getOpcode() == llvm::Instruction::Add || llvm::isa<llvm::GetElementPtrInst>(step)) &&
        llvm::isa<llvm::ConstantInt>(step->getOperand(step->getNumOperands() - 1));
    return adds || (step && step->isCast()) ? step->getOperand(0) : value;
}

static bool is_counter(const llvm::Loop &inner, const llvm::Value *value)
{
    const auto *const phi = llvm::dyn_cast<llvm::PHINode>(strip_step(strip_step(value)));
    return phi && phi->getParent() == inner.getHeader() &&
           llvm::any_of(phi->incoming_values(), [phi](const llvm::Value *next) {
               return strip_step(strip_step(next)) == phi;
           });
}

static void count_exit(const llvm::Loop &inner, const llvm::Instruction &last, work_counts &block)
{
    const auto *const branch = llvm::dyn_cast<llvm::BranchInst>(&last);
    const auto *const test = branch && branch->isConditional()
                                 ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
                                 : nullptr;
    for (unsigned side = 0; test && side < 2; side++) {
        const llvm::Value *const bound = test->getOperand(1 - side);
        if (!is_counter(inner, test->getOperand(side)) || !inner.isLoopInvariant(bound))
            continue;
        const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(bound);
        block.counted_exits = 1;
        block.short_exits =
            number && number->getValue().ugt(1) && number->getValue().ule(WORK_SHORT_BOUND);
    }
}

static void count_work(const llvm::Instruction &instruction, work_counts &block)
{
    const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const auto *const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (call && (!llvm::isa<llvm::IntrinsicInst>(call) || llvm::isa<llvm::MemIntrinsic>(call))) {
        block.calls++;
        block.local_calls +=
            call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
        work_count_libc_call(&block, libc_name_of(*call).str().c_str(),
                             call->arg_size() > 2 &&
                                 llvm::isa<llvm::Constant>(call->getArgOperand(2)));
    } else if (store || llvm::isa<llvm::LoadInst>(instruction)) {
        const llvm::Type *const type =
            store ? store->getValueOperand()->getType() : instruction.getType();
        block.accesses++;
        block.stores += store != nullptr;
        block.narrow_accesses += type->isIntegerTy(8) || type->isIntegerTy(16);
    }
    block.instructions++;
}

static work_counts read_block(const llvm::BasicBlock &block, const llvm::Loop *inner)
{
    work_counts counts = {};
    counts.branches = llvm::succ_size(&block) > 1;
    for (const llvm::BasicBlock *const next : llvm::successors(&block))
        counts.exits += inner && !inner->contains(next);
    for (const llvm::PHINode &phi : block.phis())
        counts.float_phis +=
            inner && &block == inner->getHeader() && phi.getType()->isFloatingPointTy();
    if (inner && counts.exits > 0)
        count_exit(*inner, *block.getTerminator(), counts);
    for (const llvm::Instruction &instruction : block)
        if (counts_as_instruction(instruction))
            count_work(instruction, counts);
    return counts;
}

bool counts_as_instruction(const llvm::Instruction &instruction)
{
    const auto *const branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    const auto *const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return !(branch && branch->isUnconditional()) && !llvm::isa<llvm::AllocaInst>(instruction) &&
           !llvm::isa<llvm::PHINode>(instruction) &&
           !(intrinsic && intrinsic->isAssumeLikeIntrinsic());
}

void ir_work_read(llvm::Function &function, features *values)
{
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    const llvm::BranchProbabilityInfo probabilities(function, loops);
    const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
    const auto frequency_of = [&](const llvm::BasicBlock &block) {
        return static_cast<double>(frequencies.getBlockFreq(&block).getFrequency());
    };
    work total = {};
    llvm::DenseMap<const llvm::Loop *, work_counts> regions;
    for (const llvm::BasicBlock &block : function) {
        const llvm::Loop *const loop = loops.getLoopFor(&block);
        const llvm::Loop *const inner = loop && loop->isInnermost() ? loop : nullptr;
        const work_counts counts = read_block(block, inner);
        work_add_block(&total, &counts,
                       frequency_of(block) / frequency_of(function.getEntryBlock()),
                       loops.getLoopDepth(&block), inner ? &regions[inner] : nullptr);
    }
    for (const llvm::Loop *const loop : loops.getLoopsInPreorder())
        work_add_loop(&total, &regions[loop]);
    // How often its callers' blocks run is not known from here, so each call counts once.
    total.of[IR_CALLS_RECEIVED] = static_cast<double>(llvm::count_if(
        function.users(), [](const llvm::User *user) { return llvm::isa<llvm::CallBase>(user); }));
    total.of[IR_RUNS_ONCE] =
        function.hasFnAttribute(llvm::Attribute::Cold) || function.getName() == "main";
    total.of[IR_ADDRESS_TAKEN] = function.hasAddressTaken();
    work_finish(&total, values);
}
