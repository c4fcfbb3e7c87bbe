#include "integration/plugins/llvm/apply.h"

static llvm::StringRef hint_name(const llvm::Metadata *operand)
{
    const auto *const hint = llvm::dyn_cast_or_null<llvm::MDNode>(operand);
    const auto *const name = hint && hint->getNumOperands() > 0
                                 ? llvm::dyn_cast_or_null<llvm::MDString>(hint->getOperand(0))
                                 : nullptr;
    return name ? name->getString() : "";
}

static bool is_forcing_hint(const llvm::Metadata *operand)
{
    const llvm::StringRef name = hint_name(operand);
    const llvm::StringRef kind = name.rsplit('.').second;
    if (!starts_with(name, "llvm.loop.") ||
        (kind != "enable" && kind != "full" && kind != "count" && kind != "width"))
        return false;
    const auto *const hint = llvm::cast<llvm::MDNode>(operand);
    const auto *const value =
        hint->getNumOperands() > 1
            ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(hint->getOperand(1))
            : nullptr;
    return !value || value->getZExtValue() > (kind == "enable" ? 0U : 1U);
}

bool loop_has_forcing_hint(const llvm::Instruction &instruction)
{
    const llvm::MDNode *const id =
        instruction.isTerminator() ? instruction.getMetadata(llvm::LLVMContext::MD_loop) : nullptr;
    return id && llvm::any_of(id->operands(), is_forcing_hint);
}

// A loop's first hint is the list itself.
static llvm::MDNode *loop_id(llvm::LLVMContext &context, llvm::ArrayRef<llvm::Metadata *> hints)
{
    llvm::SmallVector<llvm::Metadata *, 8> operands = {nullptr};
    operands.append(hints.begin(), hints.end());
    llvm::MDNode *const id = llvm::MDNode::getDistinct(context, operands);
    id->replaceOperandWith(0, id);
    return id;
}

void loop_remove_forcing_hints(llvm::Function &function)
{
    llvm::DenseMap<llvm::MDNode *, llvm::MDNode *> replacements;
    for (llvm::BasicBlock &block : function) {
        llvm::Instruction *const last = block.getTerminator();
        if (!loop_has_forcing_hint(*last))
            continue;
        llvm::MDNode *const id = last->getMetadata(llvm::LLVMContext::MD_loop);
        llvm::SmallVector<llvm::Metadata *, 8> kept;
        for (llvm::Metadata *const hint : llvm::drop_begin(id->operands()))
            if (!is_forcing_hint(hint))
                kept.push_back(hint);
        last->setMetadata(
            llvm::LLVMContext::MD_loop,
            replacements.try_emplace(id, loop_id(function.getContext(), kept)).first->second);
    }
}

// The number after the '=' in the decision's choice.
static unsigned count_in(const choices &wanted, size_t knob)
{
    unsigned count = 0;
    llvm::StringRef(knobs[knob].options[wanted.of[knob] - 1])
        .split('=')
        .second.getAsInteger(10, count);
    return count;
}

// A width also tells the vectoriser that it may add floating-point numbers in any order.
static bool carries_float(const llvm::Loop &loop)
{
    return llvm::any_of(loop.getHeader()->phis(),
                        [](const llvm::PHINode &phi) { return phi.getType()->isFPOrFPVectorTy(); });
}

namespace
{

// The hints of one loop, while they are added to.
class hint_list
{
  public:
    hint_list(llvm::Loop &hinted, function_state &function_state)
        : loop(hinted), context(hinted.getHeader()->getContext()), state(function_state)
    {
        if (const llvm::MDNode *const id = loop.getLoopID())
            hints.append(id->op_begin() + 1, id->op_end());
        earlier = hints.size();
    }

    // Only if the decision has a choice for the knob, and the loop came with no hint of this kind.
    void add(size_t knob, const char *kind, const char *detail, llvm::Constant *value = nullptr)
    {
        const std::string prefix = std::string("llvm.loop.") + kind + ".";
        for (size_t i = 0; i < earlier; i++)
            if (starts_with(hint_name(hints[i]), prefix))
                return;
        llvm::SmallVector<llvm::Metadata *, 2> parts = {
            llvm::MDString::get(context, prefix + detail)};
        if (value)
            parts.push_back(llvm::ConstantAsMetadata::get(value));
        hints.push_back(llvm::MDNode::get(context, parts));
        loop.setLoopID(loop_id(context, hints));
        state.applied.of[knob] = state.wanted.of[knob];
    }

    void add_count(size_t knob, const char *kind, const char *detail, unsigned count)
    {
        add(knob, kind, detail, llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), count));
    }

  private:
    llvm::Loop &loop;
    llvm::LLVMContext &context;
    function_state &state;
    llvm::SmallVector<llvm::Metadata *, 8> hints;
    size_t earlier;
};

} // namespace

static void hint_loop(llvm::Loop &loop, function_state &state)
{
    enum { UNROLL_ON = 1, UNROLL_OFF };
    const choices &wanted = state.wanted;
    hint_list hints(loop, state);
    if (wanted.of[KNOB_UNROLL] == UNROLL_OFF)
        hints.add(KNOB_UNROLL, "unroll", "disable");
    else if (wanted.of[KNOB_RUNTIME_UNROLL])
        hints.add(KNOB_RUNTIME_UNROLL, "unroll", "runtime.disable");
    // The rest would multiply a whole nest.
    if (!loop.isInnermost())
        return;
    if (wanted.of[KNOB_UNROLL] != UNROLL_OFF && wanted.of[KNOB_UNROLL_COUNT])
        hints.add_count(KNOB_UNROLL_COUNT, "unroll", "count", count_in(wanted, KNOB_UNROLL_COUNT));
    else if (wanted.of[KNOB_UNROLL] == UNROLL_ON)
        hints.add(KNOB_UNROLL, "unroll", "enable");
    if (wanted.of[KNOB_VECTORIZE])
        hints.add_count(KNOB_VECTORIZE, "vectorize", "width", 1);
    else if (wanted.of[KNOB_VECTOR_WIDTH] && !carries_float(loop))
        hints.add_count(KNOB_VECTOR_WIDTH, "vectorize", "width",
                        count_in(wanted, KNOB_VECTOR_WIDTH));
    if (wanted.of[KNOB_INTERLEAVE])
        hints.add_count(KNOB_INTERLEAVE, "interleave", "count", count_in(wanted, KNOB_INTERLEAVE));
    if (wanted.of[KNOB_DISTRIBUTE])
        hints.add(KNOB_DISTRIBUTE, "distribute", "enable",
                  llvm::ConstantInt::getTrue(loop.getHeader()->getContext()));
}

void options_apply(llvm::Function &function, const llvm::LoopInfo &loops, function_state &state)
{
    enum { SMALL = 1, SMALLEST };
    const choices &wanted = state.wanted;
    const uint8_t size = wanted.of[KNOB_SMALL];
    if ((size == SMALL && !function.hasOptSize()) || (size == SMALLEST && !function.hasMinSize())) {
        function.addFnAttr(llvm::Attribute::OptimizeForSize);
        if (size == SMALLEST)
            function.addFnAttr(llvm::Attribute::MinSize);
        state.applied.of[KNOB_SMALL] = size;
    }
    if (wanted.of[KNOB_FRAME_POINTER]) {
        function.addFnAttr("frame-pointer", "all");
        state.applied.of[KNOB_FRAME_POINTER] = wanted.of[KNOB_FRAME_POINTER];
    }
    if (wanted.of[KNOB_ALIGN_FUNCTION]) {
        const llvm::Align alignment(count_in(wanted, KNOB_ALIGN_FUNCTION));
        function.setAlignment(std::max(alignment, function.getAlign().valueOrOne()));
        state.applied.of[KNOB_ALIGN_FUNCTION] = wanted.of[KNOB_ALIGN_FUNCTION];
    }
    for (llvm::Loop *const loop : loops.getLoopsInPreorder())
        hint_loop(*loop, state);
}
