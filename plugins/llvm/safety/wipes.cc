#include "plugins/llvm/safety/wipes.h"

static const char barrier_attribute[] = "mlcc-barrier";

namespace
{

struct zeroing {
    llvm::Instruction *last;
    uint64_t bytes;
};

// What can run after an instruction, without going round a loop.
struct aftermath {
    bool accesses; // a load from the memory, or a store of anything but zeros
    bool calls;
};

} // namespace

// How many bytes the instruction fills with a constant, and where.
static std::pair<llvm::Value *, uint64_t> filled_by(llvm::Instruction &instruction)
{
    if (auto *const fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction);
        fill && !fill->isVolatile() && llvm::isa<llvm::Constant>(fill->getValue())) {
        const auto *const length = llvm::dyn_cast<llvm::ConstantInt>(fill->getLength());
        return {llvm::getUnderlyingObject(fill->getRawDest()),
                length ? length->getZExtValue() : +LEAST_WIPED_BYTES};
    }
    auto *const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const auto *const value = store && store->isSimple()
                                  ? llvm::dyn_cast<llvm::Constant>(store->getValueOperand())
                                  : nullptr;
    if (!value || !value->isNullValue() || !value->getType()->isIntOrIntVectorTy())
        return {};
    return {llvm::getUnderlyingObject(store->getPointerOperand()),
            value->getType()->getPrimitiveSizeInBits().getKnownMinValue() / 8};
}

static aftermath look_after(llvm::Instruction &wipe, const llvm::Value *object,
                            const llvm::DominatorTree &dominators)
{
    aftermath found = {};
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> seen;
    llvm::SmallVector<llvm::Instruction *, 16> pending = {wipe.getNextNode()};
    while (!pending.empty() && !found.accesses) {
        llvm::BasicBlock *const block = pending.back()->getParent();
        for (llvm::Instruction *at = pending.pop_back_val(); at; at = at->getNextNode()) {
            const llvm::Value *const address = llvm::getLoadStorePointerOperand(at);
            found.accesses |=
                address && llvm::getUnderlyingObject(address) == object && !filled_by(*at).first;
            found.calls |= llvm::isa<llvm::CallBase>(at) && !llvm::isa<llvm::IntrinsicInst>(at);
        }
        for (llvm::BasicBlock *const next : llvm::successors(block))
            if (!dominators.dominates(next, block) && seen.insert(next).second)
                pending.push_back(&next->front());
    }
    return found;
}

// Memory that the function has only just got holds nothing until something has used it.
static bool may_hold_data(const llvm::Value *object, llvm::Instruction &wipe,
                          const llvm::DominatorTree &dominators)
{
    if (!llvm::isa<llvm::AllocaInst, llvm::CallBase>(object))
        return llvm::isa<llvm::Argument, llvm::Instruction>(object);
    for (llvm::Instruction &other : llvm::instructions(wipe.getFunction())) {
        const auto points_into = [&](const llvm::Use &operand) {
            return operand->getType()->isPointerTy() &&
                   llvm::getUnderlyingObject(operand) == object;
        };
        if (other.mayWriteToMemory() && !other.isLifetimeStartOrEnd() &&
            llvm::any_of(other.operands(), points_into) && !filled_by(other).first &&
            !dominators.dominates(&wipe, &other))
            return true;
    }
    return false;
}

static void add_barrier(llvm::Instruction &wipe, llvm::Value *object)
{
    llvm::IRBuilder<> builder(wipe.getNextNode());
    auto *const type = llvm::FunctionType::get(builder.getVoidTy(), {object->getType()}, false);
    llvm::CallInst *const barrier =
        builder.CreateCall(llvm::InlineAsm::get(type, "", "r,~{memory}", true), {object});
    barrier->setDoesNotThrow();
    barrier->addFnAttr(llvm::Attribute::get(wipe.getContext(), barrier_attribute));
}

void wipes_add_barriers(llvm::Function &function, bool may_be_inlined)
{
    llvm::SmallVector<std::pair<llvm::Value *, zeroing>, 4> large;
    for (llvm::BasicBlock &block : function) {
        llvm::SmallMapVector<llvm::Value *, zeroing, 4> by_object;
        for (llvm::Instruction &instruction : block) {
            if (const auto [object, bytes] = filled_by(instruction); object)
                by_object[object] = {&instruction, by_object[object].bytes + bytes};
        }
        for (const auto &entry : by_object)
            if (entry.second.bytes >= LEAST_WIPED_BYTES)
                large.push_back(entry);
    }
    if (large.empty())
        return;
    const llvm::DominatorTree dominators(function);
    for (const auto &[object, it] : large) {
        const auto *const next = llvm::dyn_cast<llvm::CallBase>(it.last->getNextNode());
        const aftermath after = look_after(*it.last, object, dominators);
        if (!(next && wipes_is_barrier(*next)) && !after.accesses &&
            (may_be_inlined || after.calls) && may_hold_data(object, *it.last, dominators))
            add_barrier(*it.last, object);
    }
}

bool wipes_is_barrier(const llvm::CallBase &call)
{
    return call.hasFnAttr(barrier_attribute);
}
