// The set starts empty and grows until nothing is added. The order of instructions is ignored. A
// store reaches a load only if the compiler could prove that both have the same address, so they
// must be based on the same object or pointer.
#include "plugins/llvm/safety/constants.h"

// The type of a load or a store for alias analysis, or null if it may alias any.
static const llvm::Metadata *access_type(const llvm::Instruction &access)
{
    const llvm::MDNode *const tag = access.getMetadata(llvm::LLVMContext::MD_tbaa);
    const auto *const type = tag ? llvm::dyn_cast<llvm::MDNode>(tag->getOperand(1)) : nullptr;
    const auto *const name = type ? llvm::dyn_cast<llvm::MDString>(type->getOperand(0)) : nullptr;
    return name && name->getString() != "omnipotent char" ? type : nullptr;
}

bool is_float(const llvm::Value *value)
{
    return value->getType()->isFPOrFPVectorTy();
}

bool possible_constants::contains(const llvm::Value *value) const
{
    const llvm::Type *const type = value->getType();
    return everything || llvm::isa<llvm::Constant>(value) || values.contains(value) ||
           !(type->isFPOrFPVectorTy() || type->isAggregateType());
}

// Before inlining, LLVM has yet to find the static variables that are never written.
bool possible_constants::is_table(const llvm::Value *object) const
{
    const auto *const variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
    if (!variable || !variable->hasInitializer())
        return false;
    const auto *const data = llvm::dyn_cast<llvm::ConstantDataArray>(variable->getInitializer());
    return !(data && data->isCString()) &&
           (variable->isConstant() || (reach == REACH_UNIT && variable->hasLocalLinkage()));
}

// The variable, parameter or allocation that a pointer is derived from, or null if there may be
// several.
const llvm::Value *possible_constants::object_at(const llvm::Value *pointer) const
{
    llvm::SmallVector<const llvm::Value *, 4> objects;
    llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
    if (objects.size() != 1)
        return nullptr;
    if (const auto *const parameter = llvm::dyn_cast<llvm::Argument>(objects[0]))
        return reach == REACH_UNIT && !parameter->getParent()->use_empty() ? nullptr : parameter;
    return llvm::isIdentifiedObject(objects[0]) ? objects[0] : nullptr;
}

bool possible_constants::load_is_constant(const llvm::Value *pointer,
                                          const llvm::Metadata *type) const
{
    const llvm::Value *const object = object_at(pointer);
    return (object ? is_table(object) : table_escapes) || llvm::any_of(stores, [&](const auto &it) {
               return (!object || !it.first || it.first == object) &&
                      (!type || !it.second || it.second == type);
           });
}

// The result of arithmetic can be a constant only if all operands can. For anything else one
// operand is enough, because the operation may select it or keep it as a separate part.
bool possible_constants::result_is_constant(const llvm::Instruction &instruction) const
{
    const auto is_constant = [this](const llvm::Value *operand) { return contains(operand); };
    if (const auto *const load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
        return load_is_constant(load->getPointerOperand(), access_type(*load));
    if (const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        const llvm::Function *const callee = call->getCalledFunction();
        if (callee && callee->isDeclaration())
            return llvm::any_of(call->args(), is_float) && llvm::all_of(call->args(), is_constant);
        return reach == REACH_UNIT && (!callee || values.contains(callee));
    }
    if (instruction.isBinaryOp())
        return llvm::all_of(instruction.operands(), is_constant);
    if (instruction.isCast())
        return contains(instruction.getOperand(0));
    return llvm::any_of(instruction.operands(), [this](const llvm::Value *operand) {
        return !operand->getType()->isIntOrIntVectorTy() && !llvm::isa<llvm::UndefValue>(operand) &&
               contains(operand);
    });
}

void possible_constants::add_store(const llvm::Value *pointer, const llvm::Metadata *type)
{
    stores.insert({object_at(pointer), type});
}

void possible_constants::visit_call(const llvm::CallBase &call)
{
    const llvm::Function *const callee = call.getCalledFunction();
    if (const auto *const write = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
        const auto *const copy = llvm::dyn_cast<llvm::MemTransferInst>(write);
        if (!copy || load_is_constant(copy->getRawSource(), nullptr))
            add_store(write->getRawDest(), nullptr);
    } else if (callee && callee->getName() == "calloc") {
        add_store(&call, nullptr);
    }
    for (unsigned i = 0; reach == REACH_UNIT && i < call.arg_size(); i++) {
        const llvm::Value *const argument = call.getArgOperand(i);
        if (callee && i < callee->arg_size() && contains(argument))
            values.insert(callee->getArg(i));
        everything |= !callee && is_float(argument) && contains(argument);
    }
}

// Where `x == 2.0` holds, x is a constant, and so is every other expression with its value. That is
// not so for zero, which has two signs.
static bool may_give_value(const llvm::FCmpInst &test)
{
    const auto *const literal = llvm::dyn_cast<llvm::Constant>(test.getOperand(1));
    return test.isEquality() && !(literal && literal->isZeroValue());
}

void possible_constants::visit(const llvm::Instruction &instruction)
{
    for (const llvm::Value *const operand : instruction.operands())
        table_escapes |= operand->getType()->isPointerTy() && llvm::isa<llvm::Constant>(operand) &&
                         is_table(llvm::getUnderlyingObject(operand));
    if (const auto *const store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        if (contains(store->getValueOperand()))
            add_store(store->getPointerOperand(), access_type(*store));
    } else if (const auto *const test = llvm::dyn_cast<llvm::FCmpInst>(&instruction)) {
        everything |=
            may_give_value(*test) && contains(test->getOperand(0)) != contains(test->getOperand(1));
    } else if (const auto *const exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
        if (exit->getReturnValue() && contains(exit->getReturnValue()))
            values.insert(exit->getFunction());
    } else if (const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        visit_call(*call);
    }
    if (!contains(&instruction) && result_is_constant(instruction))
        values.insert(&instruction);
}

possible_constants::possible_constants(llvm::ArrayRef<const llvm::Function *> bodies,
                                       inlining_reach how_far)
    : reach(how_far), everything(how_far == REACH_PROGRAM)
{
    const auto facts = [this] { return values.size() + stores.size() + table_escapes; };
    for (size_t before = SIZE_MAX; before != facts() && !everything;) {
        before = facts();
        for (const llvm::Function *const body : bodies)
            for (const llvm::Instruction &instruction : llvm::instructions(*body))
                if (!instruction.isDebugOrPseudoInst())
                    visit(instruction);
    }
}
