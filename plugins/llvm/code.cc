#include "plugins/llvm/code.h"

#include "plugins/llvm/loop_hints.h"
#include "plugins/llvm/safety/diagnostics.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace
{

struct code_writer {
    llvm::Function *function;
    llvm::BasicBlock *block;
    llvm::DebugLoc location;
    std::vector<llvm::AllocaInst *> variables;
    bool has_changed;
};

code_writer &writer()
{
    static code_writer only;
    return only;
}

llvm::LLVMContext &current_context()
{
    return writer().function->getContext();
}

const llvm::DataLayout &current_layout()
{
    return writer().function->getParent()->getDataLayout();
}

// A builder at the end of a block, before its jump.
struct appender : llvm::IRBuilder<> {
    explicit appender(llvm::BasicBlock *block = writer().block) : llvm::IRBuilder<>(block)
    {
        if (!block->empty() && block->back().isTerminator())
            SetInsertPoint(&block->back());
        SetCurrentDebugLocation(writer().location);
    }
};

llvm::Value *value_of(code_value value)
{
    return from_code<llvm::Value>(value);
}

llvm::BasicBlock *block_of(code_block block)
{
    return from_code<llvm::BasicBlock>(block);
}

llvm::Type *with_lanes(llvm::Type *type, unsigned lanes)
{
    return lanes > 1 ? llvm::FixedVectorType::get(type, lanes) : type;
}

llvm::AllocaInst *make_local(llvm::Type *type)
{
    llvm::BasicBlock &entry = writer().function->getEntryBlock();
    return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

llvm::Value *read_variable(llvm::IRBuilder<> &&builder, code_variable variable)
{
    auto *const place = from_code<llvm::AllocaInst>(variable);
    return builder.CreateLoad(place->getAllocatedType(), place);
}

llvm::Value *pointer_for(code_value address, llvm::Type *type)
{
    return appender().CreatePointerCast(value_of(address), pointer_to(type));
}

llvm::Align alignment_for(llvm::Type *type, code_statement like)
{
    return like ? std::min(current_layout().getABITypeAlign(type->getScalarType()),
                           llvm::getLoadStoreAlignment(from_code<llvm::Instruction>(like)))
                : llvm::Align(1);
}

// Scopes of `restrict` may hold only within one iteration, so only the type is kept.
void share_aliasing_type(llvm::Instruction *access, code_statement like)
{
    if (like)
        access->copyMetadata(*from_code<llvm::Instruction>(like), {llvm::LLVMContext::MD_tbaa});
}

llvm::MDNode *loop_hint(const char *name, llvm::Metadata *value)
{
    return llvm::MDNode::get(current_context(),
                             {llvm::MDString::get(current_context(), name), value});
}

} // namespace

void code_select_function(llvm::Function &function)
{
    writer().function = &function;
}

bool code_take_changed()
{
    return std::exchange(writer().has_changed, false);
}

void code_begin(code_statement place)
{
    writer().location = from_code<llvm::Instruction>(place)->getDebugLoc();
}

void code_end()
{
    llvm::DominatorTree dominators(*writer().function);
    llvm::PromoteMemToReg(std::exchange(writer().variables, {}), dominators);
    writer().location = {};
    writer().has_changed = true;
    // A release build of Clang does not verify its IR.
    if (llvm::verifyFunction(*writer().function))
        diagnostics_fail("a pass left broken code");
}

code_block code_block_make(code_block like)
{
    return to_code<code_block>(llvm::BasicBlock::Create(current_context(), "", writer().function,
                                                        block_of(like)->getNextNode()));
}

void code_continue_in(code_block block)
{
    writer().block = block_of(block);
}

void code_jump(code_block target)
{
    appender().CreateBr(block_of(target));
}

// LLVM would take weights on a loop's branch for a measured number of iterations.
void code_branch(code_value condition, unsigned percent, code_block if_true, code_block if_false)
{
    appender().CreateCondBr(
        value_of(condition), block_of(if_true), block_of(if_false),
        block_of(if_false) == writer().block
            ? nullptr
            : llvm::MDBuilder(current_context()).createBranchWeights(percent, 100 - percent));
}

void code_take_second_way(code_block block)
{
    llvm::cast<llvm::BranchInst>(block_of(block)->getTerminator())
        ->setCondition(llvm::ConstantInt::getFalse(current_context()));
}

code_block code_split_edge(code_block from, code_block to)
{
    llvm::BasicBlock *const between = block_of(code_block_make(from));
    block_of(from)->getTerminator()->replaceSuccessorWith(block_of(to), between);
    block_of(to)->replacePhiUsesWith(block_of(from), between);
    appender(between).CreateBr(block_of(to));
    return to_code<code_block>(between);
}

code_block code_split_after_phis(code_block block)
{
    llvm::BasicBlock *const rest =
        block_of(block)->splitBasicBlock(block_of(block)->getFirstInsertionPt());
    block_of(block)->getTerminator()->eraseFromParent();
    return to_code<code_block>(rest);
}

code_parts code_isolate(code_statement statement)
{
    auto *const alone = from_code<llvm::Instruction>(statement);
    llvm::BasicBlock *const before = alone->getParent();
    llvm::BasicBlock *const own = before->splitBasicBlock(alone);
    before->getTerminator()->eraseFromParent();
    code_parts parts = {to_code<code_block>(before), to_code<code_block>(own), nullptr};
    if (auto *const invoke = llvm::dyn_cast<llvm::InvokeInst>(alone)) {
        parts.after = code_split_edge(parts.own, to_code<code_block>(invoke->getNormalDest()));
        code_split_edge(parts.own, parts.after);
    } else {
        parts.after = to_code<code_block>(own->splitBasicBlock(alone->getNextNode()));
    }
    return parts;
}

void code_mark_loop(code_block block, bool is_independent)
{
    llvm::SmallVector<llvm::Metadata *, 3> hints;
    if (!is_independent) {
        hints.push_back(loop_hint("llvm.loop.isvectorized",
                                  llvm::ConstantAsMetadata::get(appender().getInt32(1))));
        hints.push_back(llvm::MDNode::get(
            current_context(), llvm::MDString::get(current_context(), "llvm.loop.unroll.disable")));
    } else {
        llvm::MDNode *const group = llvm::MDNode::getDistinct(current_context(), {});
        for (llvm::Instruction &instruction : *block_of(block))
            if (instruction.mayReadOrWriteMemory())
                instruction.setMetadata(llvm::LLVMContext::MD_access_group, group);
        hints.push_back(loop_hint("llvm.loop.parallel_accesses", group));
    }
    block_of(block)->getTerminator()->setMetadata(llvm::LLVMContext::MD_loop,
                                                  loop_id(current_context(), hints));
}

code_type code_integer_type(unsigned bytes)
{
    return to_code<code_type>(llvm::Type::getIntNTy(current_context(), 8 * bytes));
}

code_type code_pointer_type()
{
    return to_code<code_type>(pointer_to(llvm::Type::getInt8Ty(current_context())));
}

code_variable code_variable_make(code_type type, unsigned lanes)
{
    writer().variables.push_back(make_local(with_lanes(from_code<llvm::Type>(type), lanes)));
    return to_code<code_variable>(writer().variables.back());
}

code_value code_get(code_variable variable)
{
    return to_code<code_value>(read_variable(appender(), variable));
}

void code_set(code_variable variable, code_value value)
{
    auto *const place = from_code<llvm::AllocaInst>(variable);
    appender builder;
    builder.CreateStore(builder.CreateBitCast(value_of(value), place->getAllocatedType()), place);
}

code_value code_array_make(code_type element, unsigned count)
{
    return to_code<code_value>(
        make_local(llvm::ArrayType::get(from_code<llvm::Type>(element), count)));
}

code_value code_external_byte(const char *name)
{
    return to_code<code_value>(writer().function->getParent()->getOrInsertGlobal(
        name, llvm::Type::getInt8Ty(current_context())));
}

code_value code_call_constant(const char *name)
{
    llvm::CallInst *const call =
        appender().CreateCall(writer().function->getParent()->getOrInsertFunction(
            name, from_code<llvm::Type>(code_pointer_type())));
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->addFnAttr(llvm::Attribute::WillReturn);
    return to_code<code_value>(call);
}

void code_reroute(code_value value, code_variable variable, const code_block *unchanged,
                  size_t count)
{
    auto *const definition = llvm::cast<llvm::Instruction>(value_of(value));
    for (llvm::Use &use : llvm::make_early_inc_range(definition->uses())) {
        auto *const user = llvm::cast<llvm::Instruction>(use.getUser());
        const auto *const phi = llvm::dyn_cast<llvm::PHINode>(user);
        llvm::BasicBlock *const block = phi ? phi->getIncomingBlock(use) : user->getParent();
        if (std::find(unchanged, unchanged + count, to_code<code_block>(block)) ==
            unchanged + count)
            use.set(
                read_variable(llvm::IRBuilder<>(phi ? block->getTerminator() : user), variable));
    }
    const auto *const invoke = llvm::dyn_cast<llvm::InvokeInst>(definition);
    appender(invoke ? invoke->getNormalDest() : definition->getParent())
        .CreateStore(definition, from_code<llvm::AllocaInst>(variable));
}

code_value code_reroute_input(code_value phi, code_block from, code_variable variable)
{
    auto *const joining = llvm::cast<llvm::PHINode>(value_of(phi));
    llvm::Value *const earlier = joining->getIncomingValueForBlock(block_of(from));
    joining->setIncomingValueForBlock(block_of(from),
                                      read_variable(appender(block_of(from)), variable));
    return to_code<code_value>(earlier);
}

code_value code_number(int64_t number)
{
    return to_code<code_value>(
        llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(current_context()), number));
}

static llvm::Value *compute(code_operator operation, llvm::Value *left, llvm::Value *right)
{
    appender builder;
    switch (operation) {
    case CODE_ADD:
        return builder.CreateAdd(left, right);
    case CODE_MULTIPLY:
        return builder.CreateMul(left, right);
    case CODE_DIVIDE:
        return builder.CreateSDiv(left, right);
    case CODE_SHIFT_RIGHT:
        return builder.CreateLShr(left, right);
    case CODE_AND:
        return builder.CreateAnd(left, right);
    case CODE_OR:
        return builder.CreateOr(left, right);
    case CODE_XOR:
        return builder.CreateXor(left, right);
    case CODE_LESS:
        // The checks use values that the original code may never come to, which can be poison.
        return builder.CreateICmpSLT(builder.CreateFreeze(left), right);
    case CODE_BELOW:
        return builder.CreateICmpULT(left, right);
    case CODE_EQUAL:
        return builder.CreateICmpEQ(left, right);
    case CODE_OFFSET:
        break;
    }
    return builder.CreateGEP(builder.getInt8Ty(),
                             builder.CreatePointerCast(left, pointer_to(builder.getInt8Ty())),
                             right);
}

code_value code_compute(code_operator operation, code_value left, code_value right)
{
    return to_code<code_value>(compute(operation, value_of(left), value_of(right)));
}

code_value code_widen(code_value value, bool is_signed)
{
    appender builder;
    return to_code<code_value>(
        value_of(value)->getType()->isPointerTy()
            ? builder.CreatePtrToInt(value_of(value), builder.getInt64Ty())
            : builder.CreateIntCast(value_of(value), builder.getInt64Ty(), is_signed));
}

code_value code_convert(code_value value, code_type type)
{
    auto *const wanted = from_code<llvm::Type>(type);
    return to_code<code_value>(wanted->isIntegerTy() && value_of(value)->getType()->isIntegerTy()
                                   ? appender().CreateTrunc(value_of(value), wanted)
                                   : appender().CreateBitOrPointerCast(value_of(value), wanted));
}

code_value code_select(code_value condition, code_value if_true, code_value if_false)
{
    return to_code<code_value>(
        appender().CreateSelect(value_of(condition), value_of(if_true), value_of(if_false)));
}

code_value code_load(code_value address, code_type type, unsigned lanes, code_statement like)
{
    llvm::Type *const loaded = with_lanes(from_code<llvm::Type>(type), lanes);
    llvm::Value *const pointer = pointer_for(address, loaded);
    llvm::LoadInst *const load =
        appender().CreateAlignedLoad(loaded, pointer, alignment_for(loaded, like));
    share_aliasing_type(load, like);
    return to_code<code_value>(load);
}

void code_store(code_value address, code_value value, code_statement like)
{
    llvm::Type *const stored = value_of(value)->getType();
    llvm::Value *const pointer = pointer_for(address, stored);
    share_aliasing_type(
        appender().CreateAlignedStore(value_of(value), pointer, alignment_for(stored, like)), like);
}

code_value code_repeat(code_statement operation, const code_value *operands, unsigned lanes)
{
    auto *const original = from_code<llvm::Instruction>(operation);
    llvm::Type *const type = with_lanes(original->getType(), lanes);
    if (auto *const call = llvm::dyn_cast<llvm::IntrinsicInst>(original)) {
        llvm::SmallVector<llvm::Value *, 3> arguments;
        for (const llvm::Use &argument : call->args())
            arguments.push_back(argument->getType() == call->getType()
                                    ? value_of(operands[arguments.size()])
                                    : argument.get());
        appender builder;
        if (llvm::isa<llvm::FPMathOperator>(call))
            builder.setFastMathFlags(call->getFastMathFlags());
        return to_code<code_value>(
            builder.CreateIntrinsic(call->getIntrinsicID(), {type}, arguments));
    }
    llvm::Instruction *const copy = original->clone();
    copy->mutateType(type);
    copy->dropUnknownNonDebugMetadata();
    for (unsigned i = 0; i < copy->getNumOperands(); i++)
        copy->setOperand(i, value_of(operands[i]));
    return to_code<code_value>(appender().Insert(copy));
}

code_value code_repeat_comparison(code_statement comparison, code_value left, code_value right)
{
    return to_code<code_value>(appender().CreateCmp(
        from_code<llvm::CmpInst>(comparison)->getPredicate(), value_of(left), value_of(right)));
}

bool code_has_vector_form(code_statement operation, unsigned)
{
    const auto *const original = from_code<llvm::Instruction>(operation);
    return !original->isIntDivRem() && original->getOpcode() != llvm::Instruction::FRem &&
           !(original->isShift() && !llvm::isa<llvm::Constant>(original->getOperand(1))) &&
           !original->getOperand(0)->getType()->isPointerTy() &&
           original->getOperand(0)->getType()->getScalarSizeInBits() >= 8;
}

bool code_has_vector_select(code_statement comparison, code_type, unsigned)
{
    return !from_code<llvm::Instruction>(comparison)->getOperand(0)->getType()->isPointerTy();
}

code_value code_vector(const code_value *elements, unsigned lanes)
{
    appender builder;
    if (std::count(elements, elements + lanes, elements[0]) == lanes)
        return to_code<code_value>(builder.CreateVectorSplat(lanes, value_of(elements[0])));
    llvm::Value *vector =
        llvm::PoisonValue::get(with_lanes(value_of(elements[0])->getType(), lanes));
    for (unsigned i = 0; i < lanes; i++)
        vector = builder.CreateInsertElement(vector, value_of(elements[i]), i);
    return to_code<code_value>(vector);
}

code_value code_element(code_value vector, unsigned lane)
{
    return to_code<code_value>(appender().CreateExtractElement(value_of(vector), lane));
}

code_value code_reverse(code_value vector)
{
    return to_code<code_value>(appender().CreateVectorReverse(value_of(vector)));
}
