#include "plugins/llvm/safety/late_constants.h"

static bool calls_function(const llvm::BasicBlock *block)
{
    return llvm::any_of(*block, [](const llvm::Instruction &it) {
        return llvm::isa<llvm::CallBase>(it) && !llvm::isa<llvm::IntrinsicInst>(it);
    });
}

// The object that a pointer is into, or null if there may be several.
static const llvm::Value *only_object_at(const llvm::Value *pointer)
{
    llvm::SmallVector<const llvm::Value *, 4> objects;
    llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
    return objects.size() == 1 ? objects[0] : nullptr;
}

bool late_constants::contains(const llvm::Value *value) const
{
    return llvm::isa<llvm::Constant>(value) || values.contains(value);
}

// From here on, a store reaches only a load of the same address in its own block.
bool late_constants::may_be_forwarded(const llvm::Instruction &store,
                                      const llvm::LoadInst &load) const
{
    for (const llvm::Loop *it = loops.getLoopFor(load.getParent()); it; it = it->getParentLoop())
        if (lasting.contains(it) && !it->contains(&store))
            return false;
    const auto *const fill = llvm::dyn_cast<llvm::MemIntrinsic>(&store);
    const llvm::Value *const written =
        only_object_at(fill ? fill->getRawDest() : llvm::getLoadStorePointerOperand(&store));
    const llvm::Value *const read = only_object_at(load.getPointerOperand());
    return !written || !read || written == read;
}

bool late_constants::result_is_constant(const llvm::Instruction &instruction) const
{
    const auto is_constant = [this](const llvm::Value *operand) { return contains(operand); };
    if (const auto *const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        const llvm::Value *const object = only_object_at(load->getPointerOperand());
        const auto *const table = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object);
        return (contains(load->getPointerOperand()) &&
                (!object || (table && table->isConstant()))) ||
               llvm::any_of(stores, [&](const llvm::Instruction *store) {
                   return may_be_forwarded(*store, *load);
               });
    }
    if (const auto *const phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
        return !(loops.isLoopHeader(phi->getParent()) &&
                 scalar.contains(loops.getLoopFor(phi->getParent()))) &&
               llvm::any_of(phi->incoming_values(), is_constant);
    if (llvm::isa<llvm::SelectInst>(instruction))
        return contains(instruction.getOperand(1)) || contains(instruction.getOperand(2));
    // A product with an integer 0, or its like, is a constant whatever the other operand is.
    if (instruction.isBinaryOp() && instruction.getType()->isIntOrIntVectorTy() &&
        instruction.getOpcode() != llvm::Instruction::Add &&
        instruction.getOpcode() != llvm::Instruction::Sub &&
        llvm::any_of(instruction.operands(),
                     [this](const llvm::Value *it) { return values.contains(it); }))
        return true;
    const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call && !llvm::isa<llvm::IntrinsicInst>(call) && !call->getType()->isFloatingPointTy())
        return false;
    return !llvm::isa<llvm::AllocaInst>(instruction) &&
           llvm::all_of(instruction.operands(), is_constant);
}

void late_constants::find_lasting_loops(llvm::Function &function)
{
    // A loop with a call or another loop in it is too large to be unrolled this often.
    enum { MANY_TRIPS = 32 };
    llvm::TargetLibraryInfoImpl known_functions{
        llvm::Triple(function.getParent()->getTargetTriple())};
    llvm::TargetLibraryInfo library(known_functions);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    for (const llvm::Loop *const loop : loops.getLoopsInPreorder()) {
        const unsigned most = evolution.getSmallConstantMaxTripCount(loop);
        const bool is_scalar = !loop->isInnermost() || llvm::any_of(loop->blocks(), calls_function);
        if (most == 0 || most >= (is_scalar ? MANY_TRIPS : 1 << 16))
            lasting.insert(loop);
        if (is_scalar && lasting.contains(loop))
            scalar.insert(loop);
    }
}

late_constants::late_constants(llvm::Function &function) : dominators(function), loops(dominators)
{
    find_lasting_loops(function);
    // An integer that is compared, as a loop's bound is, may be known on some path of the new
    // loops.
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        if (!llvm::isa<llvm::ICmpInst>(instruction) ||
            !instruction.getOperand(0)->getType()->isIntegerTy())
            continue;
        for (const llvm::Value *compared : instruction.operands()) {
            const auto *const widened = llvm::dyn_cast<llvm::CastInst>(compared);
            compared = widened ? widened->getOperand(0) : compared;
            if (!llvm::isa<llvm::Instruction>(compared) ||
                !loops.getLoopFor(llvm::cast<llvm::Instruction>(compared)->getParent()))
                values.insert(compared);
        }
    }
    for (size_t before = SIZE_MAX; before != values.size() + stores.size();) {
        before = values.size() + stores.size();
        for (const llvm::Instruction &instruction : llvm::instructions(function)) {
            const auto *const store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
            if (store ? contains(store->getValueOperand())
                      : llvm::isa<llvm::MemIntrinsic>(instruction))
                stores.insert(&instruction);
            else if (!instruction.getType()->isVoidTy() && !contains(&instruction) &&
                     result_is_constant(instruction))
                values.insert(&instruction);
        }
    }
}
