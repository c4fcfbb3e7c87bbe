#include "plugins/llvm/profile/profile.h"

#include "plugins/llvm/profile/branches.h"
#include "plugins/llvm/profile/graph.h"
#include "plugins/llvm/safety/selects.h"

namespace
{

// A function as it was just before LLVM's profile pass.
struct profiled_function {
    std::string symbol, file;
    uint64_t shape;
    bool was_cold, had_inline_hint; // that pass sets these attributes too

    counted_function key() const
    {
        return {symbol.c_str(), file.c_str(), shape};
    }
};

struct profile_state {
    llvm::Module *module = nullptr;
    std::string source_name;
    llvm::MapVector<llvm::Function *, profiled_function> functions;
    llvm::StringSet<> hinted_by_counts;
};

profile_state &profile()
{
    static profile_state state;
    return state;
}

std::string defining_file(const llvm::Function &function)
{
    const llvm::DISubprogram *const place = function.getSubprogram();
    return place ? place->getFilename().str() : profile().source_name;
}

void note_functions()
{
    for (llvm::Function &function : *profile().module)
        if (!function.isDeclaration())
            profile().functions[&function] = {function.getName().ltrim('\1').str(),
                                              defining_file(function), branches_shape(function),
                                              function.hasFnAttribute(llvm::Attribute::Cold),
                                              function.hasFnAttribute(llvm::Attribute::InlineHint)};
}

void report_counts(llvm::Function &function, const profile_line *line)
{
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    const llvm::BranchProbabilityInfo probabilities(function, loops);
    const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
    const auto count_of = [&](const llvm::BasicBlock *block) {
        const auto count = frequencies.getBlockProfileCount(block);
        return count ? *count : 0;
    };
    branch_list list = branches_list(function);
    const auto calls = function.getEntryCount();
    function_branches branches = {calls ? calls->getCount() : 0, 0, list.anchors.data(),
                                  list.anchors.size()};
    for (size_t i = 0; i < list.edges.size(); i++) {
        const llvm::BasicBlock *const block = list.edges[i].branch->getParent();
        list.anchors[i].count =
            probabilities.getEdgeProbability(block, list.edges[i].index).scale(count_of(block));
    }
    for (const llvm::BasicBlock &block : function)
        branches.weight += count_of(&block) * block.sizeWithoutDebug();
    if (branches.weight > 0)
        counts_report_used(line, 0, &branches);
}

// LLVM's checksum covers only the control flow, so it passes a reversed condition.
void remove_counts(llvm::Function &function, const profiled_function &before)
{
    function.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
    for (llvm::Instruction &instruction : llvm::instructions(function))
        instruction.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
    if (!before.was_cold)
        function.removeFnAttr(llvm::Attribute::Cold);
    if (!before.had_inline_hint)
        function.removeFnAttr(llvm::Attribute::InlineHint);
}

// Sets the weights of the edges from `first` to `end`, which leave one block, if most are matched.
void set_weights(const branch_list &list, size_t first, size_t end)
{
    size_t matched = 0;
    uint64_t total = 0;
    for (size_t i = first; i < end; i++) {
        matched += list.anchors[i].matched;
        total += list.anchors[i].count;
    }
    if (2 * matched <= end - first || total == 0)
        return;
    llvm::SmallVector<uint32_t, 2> weights(end - first);
    for (size_t i = first; i < end; i++)
        weights[list.edges[i].index] = 1 + list.anchors[i].count / (1 + (total >> 30));
    llvm::Instruction *const branch = list.edges[first].branch;
    branch->setMetadata(llvm::LLVMContext::MD_prof,
                        llvm::MDBuilder(branch->getContext()).createBranchWeights(weights));
}

void carry_counts_over(llvm::Function &function, const counted_function &key)
{
    branch_list list = branches_list(function);
    function_branches branches = {0, 0, list.anchors.data(), list.anchors.size()};
    if (!counts_carry_over(&key, &branches))
        return;
    function.setEntryCount(std::max<uint64_t>(branches.calls, 1));
    for (size_t first = 0, end = 0; first < list.edges.size(); first = end) {
        while (end < list.edges.size() && list.edges[end].branch == list.edges[first].branch)
            end++;
        set_weights(list, first, end);
    }
}

void settle_counts(llvm::Function &function, const profiled_function &before)
{
    const counted_function key = before.key();
    const profile_line *const line = counts_find(&key);
    if (line && function.getEntryCount()) {
        report_counts(function, line);
        return;
    }
    // LLVM has its own checksum of the control flow, and may have refused counters that exist.
    if (line && *line->data == '0')
        return;
    if (function.getEntryCount())
        remove_counts(function, before);
    carry_counts_over(function, key);
}

bool reads_plan_profile(llvm::StringRef pass)
{
    return (job.counts_stem || job.profile) && pass == "PGOInstrumentationUse";
}

} // namespace

// A profile knows a static function by its file's name. Version 1 has the name from the project's
// root. Later ones have none, so that the function may move.
void profile_start_module(llvm::Module &module)
{
    profile() = {&module, module.getSourceFileName(), {}, {}};
    if (job.profile_unit)
        module.setSourceFileName(job.profile_unit);
    else if (job.counts_stem || job.generate)
        module.setSourceFileName("");
}

void profile_before_pass(llvm::StringRef pass)
{
    if (reads_plan_profile(pass))
        note_functions();
    if (!job.generate || pass != "PGOInstrumentationGen")
        return;
    note_functions();
    for (const auto &entry : profile().functions) {
        const counted_function key = entry.second.key();
        counts_report_instrumented(&key, 0);
        if (job.wants_graphs)
            graph_report(key, *entry.first);
    }
}

void profile_after_pass(llvm::StringRef pass)
{
    if (!reads_plan_profile(pass))
        return;
    for (const auto &[function, before] : profile().functions) {
        if (job.counts_stem)
            settle_counts(*function, before);
        if (!job.has_no_secrets)
            selects_drop_weights(*function);
        if (!before.had_inline_hint && function->hasFnAttribute(llvm::Attribute::InlineHint))
            profile().hinted_by_counts.insert(function->getName());
    }
}

bool profile_gave_inline_hint(const llvm::Function &function)
{
    return profile().hinted_by_counts.count(function.getName()) > 0;
}
