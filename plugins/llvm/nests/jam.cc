#include "plugins/llvm/nests/jam.h"

#include "plugins/llvm/nests/reader.h"

extern "C" {
#include "plugins/common/nests/jam.h"
}

namespace
{

enum { AVX2_BYTES = 32 };

struct jam_choice {
    jam_outlook outlook = {};
    llvm::SmallVector<llvm::BasicBlock *, 4> headers;
};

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

jam_choice choose_nests(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                        const choices &wanted, unsigned vector_bytes)
{
    jam_choice choice;
    if (!wanted.of[KNOB_JAM] || wanted.of[KNOB_SMALL] || function.hasOptSize() ||
        function.getParent()->getDataLayout().getPointerSizeInBits() != 64)
        return choice;
    code_select_function(function);
    nest_reader_use(analyses);
    const llvm::LoopInfo &loops = analyses.getResult<llvm::LoopAnalysis>(function);
    llvm::SmallVector<jam_candidate, 8> candidates;
    llvm::DenseMap<const llvm::Loop *, int> indexes;
    for (llvm::Loop *const loop : loops.getLoopsInPreorder()) {
        if (loop->isInnermost() || is_cold(*loop, analyses))
            continue;
        const auto parent = indexes.find(loop->getParentLoop());
        candidates.push_back({to_code<nest_source>(loop->getHeader()),
                              parent == indexes.end() ? NEST_NONE : parent->second, false, 0});
        indexes[loop] = static_cast<int>(candidates.size()) - 1;
    }
    choice.outlook = jam_choose(candidates.data(), candidates.size(), &wanted, vector_bytes);
    for (const jam_candidate &it : candidates)
        if (it.is_chosen)
            choice.headers.push_back(from_code<llvm::BasicBlock>(it.loop));
    return choice;
}

} // namespace

bool jam_gains_from_avx2(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                         const choices &wanted)
{
    return choose_nests(function, analyses, wanted, AVX2_BYTES).outlook.gains_from_wider_vectors;
}

void jam_nests(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
               function_state &state)
{
    const choices &wanted = state.wanted;
    if (!wanted.of[KNOB_JAM])
        return;
    const uint64_t bits = analyses.getResult<llvm::TargetIRAnalysis>(function)
                              .getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector)
                              .getKnownMinValue();
    const unsigned vector_bytes =
        wanted.of[KNOB_VECTORIZE] || function.hasFnAttribute(llvm::Attribute::NoImplicitFloat)
            ? 0
            : std::min<unsigned>(bits / 8, AVX2_BYTES);
    for (llvm::BasicBlock *const header :
         choose_nests(function, analyses, wanted, vector_bytes).headers) {
        const bool is_jammed = jam_apply(to_code<nest_source>(header), &wanted, vector_bytes);
        analyses.invalidate(function, llvm::PreservedAnalyses::none());
        if (!is_jammed)
            continue;
        state.applied.of[KNOB_JAM] = wanted.of[KNOB_JAM];
        state.applied.of[KNOB_JAM_WIDTH] = wanted.of[KNOB_JAM_WIDTH];
    }
}
