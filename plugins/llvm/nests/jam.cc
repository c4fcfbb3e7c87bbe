#include "plugins/llvm/nests/jam.h"

#include "plugins/llvm/nests/reader.h"

extern "C" {
#include "plugins/common/nests/jam.h"
}

namespace
{

enum { AVX2_BYTES = 32 };

bool is_cold(const llvm::Loop &loop, llvm::FunctionAnalysisManager &analyses)
{
    llvm::Function &function = *loop.getHeader()->getParent();
    if (!function.hasProfileData())
        return false;
    const auto count =
        analyses.getResult<llvm::BlockFrequencyAnalysis>(function).getBlockProfileCount(
            loop.getHeader());
    return count && *count == 0;
}

jam_request request_for(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                        const choices &wanted, unsigned vector_bytes,
                        std::vector<jam_candidate> *candidates)
{
    if (!wanted.of[KNOB_JAM] || wanted.of[KNOB_SMALL] || function.hasOptSize() ||
        function.getParent()->getDataLayout().getPointerSizeInBits() != 64)
        return {nullptr, 0, &wanted, vector_bytes};
    code_select_function(function);
    nest_reader_use(analyses);
    const llvm::LoopInfo &loops = analyses.getResult<llvm::LoopAnalysis>(function);
    llvm::DenseMap<const llvm::Loop *, int> indexes;
    for (llvm::Loop *const loop : loops.getLoopsInPreorder()) {
        if (loop->isInnermost() || is_cold(*loop, analyses))
            continue;
        const auto parent = indexes.find(loop->getParentLoop());
        candidates->push_back({to_code<code_block>(loop->getHeader()),
                               parent == indexes.end() ? NEST_NONE : parent->second, false, 0});
        indexes[loop] = static_cast<int>(candidates->size()) - 1;
    }
    return {candidates->data(), candidates->size(), &wanted, vector_bytes};
}

} // namespace

bool jam_gains_from_avx2(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                         const choices &wanted)
{
    std::vector<jam_candidate> candidates;
    const jam_request request = request_for(function, analyses, wanted, AVX2_BYTES, &candidates);
    return jam_choose(&request);
}

static bool jam_as(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                   const choices &wanted, function_state &state)
{
    const uint64_t bits = analyses.getResult<llvm::TargetIRAnalysis>(function)
                              .getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector)
                              .getKnownMinValue();
    const unsigned vector_bytes =
        wanted.of[KNOB_VECTORIZE] || function.hasFnAttribute(llvm::Attribute::NoImplicitFloat)
            ? 0
            : std::min<unsigned>(bits / 8, AVX2_BYTES);
    std::vector<jam_candidate> candidates;
    const jam_request request = request_for(function, analyses, wanted, vector_bytes, &candidates);
    jam_choose(&request);
    const jam_result result = jam_apply(&request);
    if (llvm::any_of(candidates, [](const jam_candidate &it) { return it.is_chosen; }))
        analyses.invalidate(function, llvm::PreservedAnalyses::none());
    state.is_jammed = result.is_jammed;
    state.nest_trace = job.traces ? result.trace : "";
    state.applied.of[KNOB_JAM_WIDTH] = result.is_jammed ? state.wanted.of[KNOB_JAM_WIDTH] : 0;
    state.applied.of[KNOB_TILE] = result.is_tiled ? state.wanted.of[KNOB_TILE] : 0;
    return result.is_jammed;
}

void jam_nests(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
               function_state &state)
{
    if (state.wanted.of[KNOB_JAM] && !jam_is_placed_by_order(&state.wanted) &&
        jam_as(function, analyses, state.wanted, state))
        state.applied.of[KNOB_JAM] = state.wanted.of[KNOB_JAM];
}

void jam_run_step(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                  function_state &state, size_t pass)
{
    if (!state.is_jammed)
        jam_as(function, analyses, jam_choices_for_step(&state.wanted, pass), state);
}
