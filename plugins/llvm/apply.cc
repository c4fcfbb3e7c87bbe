#include "plugins/llvm/apply.h"

#include "plugins/llvm/loop_hints.h"

// The number after the '=' in the option that `wanted` has for the knob.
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

    // Adds the hint llvm.loop.KIND.DETAIL and records the knob as applied, unless the loop came
    // with a hint of this kind.
    void add(size_t knob, const char *kind, const char *detail, llvm::Constant *value = nullptr)
    {
        const std::string prefix = std::string("llvm.loop.") + kind + ".";
        for (size_t i = 0; i < earlier; i++)
            if (starts_with(loop_hint_name(hints[i]), prefix))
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
    // On an outer loop, the remaining hints would copy the whole nest.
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
    if (wanted.of[KNOB_HOT_SECTION]) {
        function.setSectionPrefix("hot");
        state.applied.of[KNOB_HOT_SECTION] = wanted.of[KNOB_HOT_SECTION];
    }
    for (llvm::Loop *const loop : loops.getLoopsInPreorder())
        hint_loop(*loop, state);
}
