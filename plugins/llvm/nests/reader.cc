// Reads a loop of LLVM's IR into the form of plugins/common/nests/nest.h.
#include "plugins/llvm/nests/reader.h"

#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

// NOLINTBEGIN(misc-no-recursion): these follow blocks, loops and expressions, whose sizes are
// limited

namespace
{

llvm::FunctionAnalysisManager *reader_analyses;

nest_class class_of(const llvm::Type *type)
{
    if (type->isPointerTy())
        return type->getPointerAddressSpace() == 0 ? NEST_POINTER : NEST_UNKNOWN;
    if (type->isFloatTy() || type->isDoubleTy())
        return NEST_FLOAT;
    for (const unsigned bits : {8, 16, 32, 64})
        if (type->isIntegerTy(bits))
            return NEST_INTEGER;
    return type->isIntegerTy(1) ? NEST_FLAG : NEST_UNKNOWN;
}

nest_effort effort_of(const llvm::Instruction &instruction)
{
    switch (instruction.getOpcode()) {
    case llvm::Instruction::Mul:
    case llvm::Instruction::FMul:
        return NEST_MULTIPLICATION;
    case llvm::Instruction::FDiv:
        return NEST_DIVISION;
    case llvm::Instruction::Add:
    case llvm::Instruction::Sub:
    case llvm::Instruction::And:
    case llvm::Instruction::Or:
    case llvm::Instruction::Xor:
        return NEST_REDUCTION;
    case llvm::Instruction::Trunc:
    case llvm::Instruction::BitCast:
    case llvm::Instruction::Freeze:
        return NEST_FREE;
    default:
        break;
    }
    const auto *const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (instruction.isIntDivRem() || (call && call->getIntrinsicID() == llvm::Intrinsic::sqrt))
        return NEST_DIVISION;
    if (call && call->getIntrinsicID() == llvm::Intrinsic::abs)
        return NEST_ABSOLUTE;
    if (call && call->getIntrinsicID() == llvm::Intrinsic::fmuladd)
        return NEST_MULTIPLY_ADD;
    return llvm::isa<llvm::MinMaxIntrinsic>(instruction) ? NEST_REDUCTION : NEST_SIMPLE;
}

// Each gives the same result for a scalar as for a lane of a vector.
bool can_be_repeated(const llvm::Instruction &instruction)
{
    const auto *const call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!call)
        return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst,
                         llvm::FreezeInst>(instruction);
    return llvm::isa<llvm::MinMaxIntrinsic>(call) ||
           llvm::is_contained(std::initializer_list<llvm::Intrinsic::ID>{llvm::Intrinsic::fmuladd,
                                                                         llvm::Intrinsic::fabs,
                                                                         llvm::Intrinsic::sqrt,
                                                                         llvm::Intrinsic::abs},
                              call->getIntrinsicID());
}

// These change nothing but errno. lgamma() also sets signgam.
bool is_math_call(llvm::CallBase &call)
{
    llvm::LibFunc known;
    const auto is_float = [](const llvm::Value *it) { return it->getType()->isFloatingPointTy(); };
    return reader_analyses->getResult<llvm::TargetLibraryAnalysis>(*call.getFunction())
               .getLibFunc(call, known) &&
           is_float(&call) && llvm::all_of(call.args(), is_float) &&
           !call.getCalledFunction()->getName().contains("gamma");
}

class nest_reader
{
  public:
    nest_reader(llvm::Loop *outer, struct nest *into)
        : outer(outer), nest(into), layout(outer->getHeader()->getModule()->getDataLayout())
    {
    }

    bool read()
    {
        if (outer->getNumBlocks() > NEST_MOST_BLOCKS || !read_loop(outer, NEST_NONE))
            return false;
        order_blocks(outer->getHeader());
        std::reverse(blocks.begin(), blocks.end());
        nest->block_count = blocks.size();
        for (unsigned i = 0; i < loops.size(); i++) {
            nest->loops[i].header = index_of(loops[i]->getHeader());
            nest->loops[i].latch = index_of(loops[i]->getLoopLatch());
            nest->loops[i].exiting = index_of(loops[i]->getExitingBlock());
        }
        for (block = 0; block < static_cast<int>(blocks.size()); block++)
            if (!read_block(*blocks[block]) || nest->is_unreadable)
                return false;
        read_phi_inputs();
        nest->entry = to_code<code_block>(outer->getLoopPredecessor());
        nest->place = to_code<code_statement>(outer->getExitingBlock()->getTerminator());
        return llvm::isa<llvm::BranchInst>(outer->getLoopPredecessor()->getTerminator());
    }

  private:
    int loop_of(const llvm::BasicBlock *it) const
    {
        int index = static_cast<int>(loops.size()) - 1;
        while (index >= 0 && !loops[index]->contains(it))
            index--;
        return index;
    }

    bool read_loop(llvm::Loop *it, int parent)
    {
        if (loops.size() == NEST_MOST_LOOPS || !it->getLoopLatch() || !it->getExitingBlock() ||
            !it->getExitBlock() || llvm::pred_size(it->getHeader()) != 2 ||
            (parent != NEST_NONE && !it->getParentLoop()->contains(it->getExitBlock())))
            return false;
        const int index = static_cast<int>(nest->loop_count++);
        loops.push_back(it);
        const auto measured = llvm::getLoopEstimatedTripCount(it);
        nest->loops[index] = {parent, 0, 0, 0,
                              measured && it->getHeader()->getParent()->hasProfileData() ? *measured
                                                                                         : 0};
        return llvm::all_of(*it, [&](llvm::Loop *inner) {
            return !inner->contains(it->getExitingBlock()) && read_loop(inner, index);
        });
    }

    // In reverse, the blocks of a loop come before those that follow it.
    void order_blocks(llvm::BasicBlock *start)
    {
        if (!outer->contains(start) || !visited.insert(start).second)
            return;
        for (const bool leaves : {true, false})
            for (llvm::BasicBlock *const next : llvm::successors(start))
                if (loops[loop_of(start)]->contains(next) != leaves)
                    order_blocks(next);
        blocks.push_back(start);
    }

    int index_of(const llvm::BasicBlock *it) const
    {
        const auto *const found = llvm::find(blocks, it);
        return found == blocks.end() ? NEST_NONE : static_cast<int>(found - blocks.begin());
    }

    nest_value describe(nest_kind kind, llvm::Value *original) const
    {
        const auto *const store = llvm::dyn_cast<llvm::StoreInst>(original);
        llvm::Type *const type = (store ? store->getValueOperand() : original)->getType();
        nest_value value = {};
        value.kind = kind;
        value.block = kind == NEST_OUTSIDE ? NEST_NONE : block;
        value.original = to_code<code_value>(original);
        value.statement = to_code<code_statement>(llvm::dyn_cast<llvm::Instruction>(original));
        value.type = to_code<code_type>(type);
        value.type_class = class_of(type);
        value.bytes = type->isSized() ? layout.getTypeStoreSize(type).getKnownMinValue() : 0;
        value.terms[0] = value.terms[1] = NEST_NONE;
        value.is_used_after =
            kind != NEST_OUTSIDE && llvm::any_of(original->users(), [&](const llvm::User *user) {
                return !outer->contains(llvm::cast<llvm::Instruction>(user));
            });
        return value;
    }

    int add(const nest_value &value, llvm::ArrayRef<int> inputs = {})
    {
        const int index = nest_add(nest, &value);
        for (const int input : inputs)
            nest_add_input(nest, index, input, NEST_NONE);
        return value_indexes[from_code<llvm::Value>(value.original)] = index;
    }

    int address_of(llvm::GEPOperator &element, unsigned depth)
    {
        int address = value_of(element.getPointerOperand(), depth);
        for (auto at = llvm::gep_type_begin(element); at != llvm::gep_type_end(element); ++at) {
            int bytes;
            if (llvm::StructType *const record = at.getStructTypeOrNull()) {
                const unsigned field =
                    llvm::cast<llvm::ConstantInt>(at.getOperand())->getZExtValue();
                bytes = nest_constant(
                    nest,
                    static_cast<int64_t>(layout.getStructLayout(record)->getElementOffset(field)));
            } else {
                const llvm::TypeSize size = layout.getTypeAllocSize(at.getIndexedType());
                nest->is_unreadable |=
                    size.isScalable() || class_of(at.getOperand()->getType()) != NEST_INTEGER;
                int index = value_of(at.getOperand(), depth);
                if (!at.getOperand()->getType()->isIntegerTy(64))
                    index = nest_derive(nest, NEST_SIGN_EXTENSION, index, NEST_NONE);
                bytes =
                    nest_derive(nest, NEST_PRODUCT, index,
                                nest_constant(nest, static_cast<int64_t>(size.getKnownMinValue())));
            }
            address = nest_derive(nest, NEST_SUM, address, bytes);
        }
        return address;
    }

    // LLVM has its own spellings for some sums, products and extensions.
    bool find_idiom(llvm::Operator &operation, unsigned depth, nest_value *value)
    {
        using namespace llvm::PatternMatch;
        const auto mean = [&](nest_meaning meaning, int first, int second) {
            value->meaning = meaning;
            value->terms[0] = first;
            value->terms[1] = second;
            return true;
        };
        llvm::Value *operand;
        uint64_t bits;
        if (value->bytes == 8 &&
            match(&operation, m_And(m_Value(operand), m_SpecificInt(UINT32_MAX))))
            return mean(NEST_ZERO_EXTENSION, nest_truncate(nest, value_of(operand, depth), 4),
                        NEST_NONE);
        if (value->bytes == 8 &&
            match(&operation,
                  m_AShr(m_Shl(m_Value(operand), m_SpecificInt(32)), m_SpecificInt(32))))
            return mean(NEST_SIGN_EXTENSION, nest_truncate(nest, value_of(operand, depth), 4),
                        NEST_NONE);
        if (match(&operation, m_Shl(m_Value(operand), m_ConstantInt(bits))) &&
            bits + 1 < 8 * value->bytes)
            return mean(NEST_PRODUCT, value_of(operand, depth),
                        nest_constant(nest, int64_t{1} << bits));
        if (match(&operation, m_Not(m_Value(operand))))
            return mean(NEST_DIFFERENCE, nest_constant(nest, -1), value_of(operand, depth));
        if (match(&operation, m_Or(m_Value(operand), m_ConstantInt(bits))) &&
            llvm::haveNoCommonBitsSet(operand, operation.getOperand(1), layout))
            return mean(NEST_SUM, value_of(operand, depth),
                        value_of(operation.getOperand(1), depth));
        return false;
    }

    void find_meaning(llvm::Value *original, unsigned depth, nest_value *value)
    {
        auto *const operation = llvm::dyn_cast<llvm::Operator>(original);
        if (!operation || operation->getNumOperands() == 0 || value->type_class > NEST_POINTER ||
            class_of(operation->getOperand(0)->getType()) > NEST_POINTER)
            return;
        const auto *const arithmetic = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(operation);
        value->cannot_overflow = arithmetic && arithmetic->hasNoSignedWrap();
        if (auto *const element = llvm::dyn_cast<llvm::GEPOperator>(operation)) {
            value->meaning = NEST_LOW_BITS;
            value->terms[0] = address_of(*element, depth);
            return;
        }
        if (find_idiom(*operation, depth, value))
            return;
        static const std::pair<unsigned, nest_meaning> meanings[] = {
            {llvm::Instruction::Add, NEST_SUM},
            {llvm::Instruction::Sub, NEST_DIFFERENCE},
            {llvm::Instruction::Mul, NEST_PRODUCT},
            {llvm::Instruction::Trunc, NEST_LOW_BITS},
            {llvm::Instruction::BitCast, NEST_LOW_BITS},
            {llvm::Instruction::PtrToInt, NEST_LOW_BITS},
            {llvm::Instruction::SExt, NEST_SIGN_EXTENSION},
            {llvm::Instruction::ZExt, NEST_ZERO_EXTENSION}};
        for (const auto &[opcode, meaning] : meanings) {
            if (opcode != operation->getOpcode())
                continue;
            value->meaning = meaning;
            for (unsigned i = 0; i < operation->getNumOperands(); i++)
                value->terms[i] = value_of(operation->getOperand(i), depth);
        }
    }

    // What comes before the nest is looked into as well, so that rows of one matrix are seen to be.
    int value_of(llvm::Value *operand, unsigned depth = DEEPEST)
    {
        if (const auto known = value_indexes.find(operand); known != value_indexes.end())
            return known->second;
        nest_value value = describe(NEST_OUTSIDE, operand);
        const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(operand);
        if (number && value.type_class == NEST_INTEGER) {
            value.meaning = NEST_CONSTANT;
            value.constant = number->getSExtValue();
        } else if (depth > 0) {
            find_meaning(operand, depth - 1, &value);
        }
        return add(value);
    }

    static void read_relation(const llvm::ICmpInst &comparison, llvm::ArrayRef<int> inputs,
                              nest_value *value)
    {
        const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
        const bool is_swapped = llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate);
        value->terms[0] = inputs[is_swapped];
        value->terms[1] = inputs[!is_swapped];
        value->is_signed = comparison.isSigned();
        if (comparison.isEquality())
            value->relation = predicate == llvm::CmpInst::ICMP_EQ ? NEST_EQUAL : NEST_UNEQUAL;
        else
            value->relation = comparison.isStrictPredicate() ? NEST_LESS : NEST_AT_MOST;
    }

    // Returns NEST_OUTSIDE for what a nest may not have.
    static nest_kind kind_of(llvm::Instruction &instruction)
    {
        if (instruction.isVolatile() || instruction.isAtomic() || instruction.mayThrow() ||
            llvm::isa<llvm::AllocaInst>(instruction) || instruction.getType()->isTokenTy())
            return NEST_OUTSIDE;
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
            return llvm::isa<llvm::LoadInst>(instruction) ? NEST_LOAD : NEST_STORE;
        if (instruction.isLifetimeStartOrEnd())
            return NEST_MARKER;
        if (llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction))
            return NEST_OTHER;
        auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (instruction.mayReadOrWriteMemory() || !instruction.willReturn())
            return call && is_math_call(*call) ? NEST_MATH_CALL : NEST_OUTSIDE;
        if (llvm::isa<llvm::GetElementPtrInst>(instruction) &&
            class_of(instruction.getType()) == NEST_POINTER)
            return NEST_DERIVED;
        if (llvm::isa<llvm::SelectInst>(instruction))
            return NEST_SELECT;
        if (llvm::isa<llvm::CmpInst>(instruction) &&
            class_of(instruction.getOperand(0)->getType()) != NEST_UNKNOWN)
            return NEST_COMPARISON;
        return can_be_repeated(instruction) ? NEST_OPERATION : NEST_OTHER;
    }

    bool read_instruction(llvm::Instruction &instruction)
    {
        nest_value value = describe(kind_of(instruction), &instruction);
        const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        llvm::SmallVector<int, 3> inputs;
        if (value.kind == NEST_OUTSIDE)
            return false;
        for (llvm::Value *const operand :
             call ? call->data_ops() : std::as_const(instruction).operands())
            if (!llvm::isa<llvm::MetadataAsValue>(operand))
                inputs.push_back(value_of(operand));
        if (value.kind == NEST_STORE)
            std::swap(inputs[0], inputs[1]);
        if (value.kind == NEST_OPERATION || value.kind == NEST_DERIVED)
            find_meaning(&instruction, DEEPEST, &value);
        if (value.kind == NEST_DERIVED)
            inputs = {value.terms[0]};
        const auto *const comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
        if (comparison && class_of(comparison->getOperand(0)->getType()) <= NEST_POINTER)
            read_relation(*comparison, inputs, &value);
        value.effort = effort_of(instruction);
        value.is_extremum = llvm::isa<llvm::MinMaxIntrinsic>(instruction);
        const auto *const order = llvm::dyn_cast<llvm::CmpInst>(&instruction);
        value.is_strict = order && order->isStrictPredicate() &&
                          !llvm::CmpInst::isUnordered(order->getPredicate());
        value.is_inexact =
            call && call->getCalledFunction() &&
            math_kind_of(call->getCalledFunction()->getName().str().c_str()) != MATH_OTHER;
        value.may_trap =
            instruction.isIntDivRem() ||
            (value.kind != NEST_SELECT &&
             llvm::isa<llvm::FPMathOperator, llvm::FPToSIInst, llvm::FPToUIInst>(instruction));
        add(value, inputs);
        return true;
    }

    bool read_block(llvm::BasicBlock &it)
    {
        auto *const branch = llvm::dyn_cast<llvm::BranchInst>(it.getTerminator());
        if (!branch || it.hasAddressTaken() || it.isEHPad())
            return false;
        for (llvm::Instruction &instruction : it) {
            if (llvm::isa<llvm::PHINode>(instruction)) {
                nest_value value = describe(NEST_PHI, &instruction);
                value.effort = instruction.getNumOperands() > 1 ? NEST_SIMPLE : NEST_FREE;
                add(value);
            } else if (&instruction != branch && !instruction.isDebugOrPseudoInst() &&
                       !read_instruction(instruction)) {
                return false;
            }
        }
        nest_block &entry = nest->blocks[block];
        entry = {to_code<code_block>(&it),
                 loop_of(&it),
                 branch->isConditional() ? value_of(branch->getCondition()) : NEST_NONE,
                 {NEST_NONE, NEST_NONE}};
        for (unsigned i = 0; i < branch->getNumSuccessors(); i++) {
            const int target = entry.successors[i] = index_of(branch->getSuccessor(i));
            if (target != NEST_NONE && target <= block &&
                &it != loops[loop_of(blocks[target])]->getLoopLatch())
                return false;
        }
        return true;
    }

    void read_phi_inputs()
    {
        for (int value = 0; value < static_cast<int>(nest->value_count); value++) {
            if (nest->values[value].kind != NEST_PHI)
                continue;
            auto *const phi = from_code<llvm::PHINode>(nest->values[value].statement);
            llvm::SmallVector<int, 4> inputs;
            for (llvm::Value *const input : phi->incoming_values())
                inputs.push_back(value_of(input));
            for (unsigned i = 0; i < inputs.size(); i++)
                nest_add_input(nest, value, inputs[i], index_of(phi->getIncomingBlock(i)));
        }
    }

    enum { DEEPEST = 6 };
    llvm::Loop *const outer;
    struct nest *const nest;
    const llvm::DataLayout &layout;
    int block = 0; // the one that is being read
    llvm::SmallVector<llvm::Loop *, NEST_MOST_LOOPS> loops;
    llvm::SmallVector<llvm::BasicBlock *, 16> blocks;
    llvm::SmallPtrSet<llvm::BasicBlock *, 16> visited;
    llvm::DenseMap<const llvm::Value *, int> value_indexes;
};

llvm::Loop *loop_at(code_block loop)
{
    auto *const header = from_code<llvm::BasicBlock>(loop);
    if (code_take_changed())
        reader_analyses->invalidate(*header->getParent(), llvm::PreservedAnalyses::none());
    return reader_analyses->getResult<llvm::LoopAnalysis>(*header->getParent()).getLoopFor(header);
}

llvm::MemoryLocation whole_object_of(const nest_value *access, bool by_type)
{
    const auto *const instruction = from_code<llvm::Instruction>(access->statement);
    llvm::AAMDNodes tags;
    tags.TBAA = by_type ? instruction->getMetadata(llvm::LLVMContext::MD_tbaa) : nullptr;
    return llvm::MemoryLocation::getBeforeOrAfter(
        llvm::getUnderlyingObject(llvm::getLoadStorePointerOperand(instruction)), tags);
}

} // namespace

// NOLINTEND(misc-no-recursion)

void nest_reader_use(llvm::FunctionAnalysisManager &analyses)
{
    reader_analyses = &analyses;
}

bool nest_read(code_block header, struct nest *nest)
{
    return nest_reader(loop_at(header), nest).read();
}

void nest_copy(code_block header, code_block before, code_value condition)
{
    auto *const entry = from_code<llvm::BasicBlock>(header);
    llvm::Function &function = *entry->getParent();
    reader_analyses->invalidate(function, llvm::PreservedAnalyses::none());
    llvm::Loop &original = *loop_at(header);
    llvm::formLCSSARecursively(original,
                               reader_analyses->getResult<llvm::DominatorTreeAnalysis>(function),
                               &reader_analyses->getResult<llvm::LoopAnalysis>(function), nullptr);
    llvm::ValueToValueMapTy copies;
    llvm::SmallVector<llvm::BasicBlock *, 16> blocks;
    for (llvm::BasicBlock *const block : original.blocks()) {
        blocks.push_back(llvm::CloneBasicBlock(block, copies, "", &function));
        copies[block] = blocks.back();
    }
    llvm::remapInstructionsInBlocks(blocks, copies);
    llvm::BasicBlock *const exiting = original.getExitingBlock();
    for (llvm::PHINode &phi : original.getExitBlock()->phis()) {
        llvm::Value *const value = phi.getIncomingValueForBlock(exiting);
        llvm::Value *const copy = copies.lookup(value);
        phi.addIncoming(copy ? copy : value, llvm::cast<llvm::BasicBlock>(copies[exiting]));
    }
    from_code<llvm::BasicBlock>(before)->getTerminator()->eraseFromParent();
    code_branch(condition, 30, to_code<code_block>(llvm::cast<llvm::BasicBlock>(copies[entry])),
                to_code<code_block>(entry));
}

// LLVM compares two phis or selects input by input, which holds only within one iteration. So only
// their types can tell them apart.
bool nest_may_alias(const nest_value *one, const nest_value *other, bool by_type)
{
    const llvm::MemoryLocation first = whole_object_of(one, by_type);
    const llvm::MemoryLocation second = whole_object_of(other, by_type);
    llvm::Function &function = *from_code<llvm::Instruction>(one->statement)->getFunction();
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(first.Ptr) ||
        !llvm::isa<llvm::PHINode, llvm::SelectInst>(second.Ptr))
        return !reader_analyses->getResult<llvm::AAManager>(function).isNoAlias(first, second);
    llvm::TypeBasedAAResult types = llvm::TypeBasedAA().run(function, *reader_analyses);
    llvm::AAResults only_types(reader_analyses->getResult<llvm::TargetLibraryAnalysis>(function));
    only_types.addAAResult(types);
    return !only_types.isNoAlias(first, second);
}
