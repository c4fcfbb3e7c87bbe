#include "plugins/llvm/dispatch/dispatch.h"

#include "plugins/llvm/dispatch/entry.h"
#include "plugins/llvm/dispatch/gain.h"
#include "plugins/llvm/dispatch/limits.h"
#include "plugins/llvm/features/ir_work.h"
#include "plugins/llvm/order/order.h"
#include "plugins/llvm/safety/diagnostics.h"

namespace
{

struct candidate {
    llvm::WeakVH original;
    bool pays;
};

// By their copies, in the order in which those were made.
llvm::MapVector<llvm::Function *, candidate> &candidates()
{
    static llvm::MapVector<llvm::Function *, candidate> all;
    return all;
}

llvm::Function *awaiting_judgement;

// Under the function's own name, a debugger would stop in both for one call.
void name_version(llvm::Function &version, const llvm::Function &function)
{
    enum { NAME = 2, LINKAGE_NAME = 3, DECLARATION = 6 }; // the operands of a DISubprogram
    llvm::DISubprogram *const entry = version.getSubprogram();
    const bool is_written =
        entry && entry->getUnit()->getEmissionKind() != llvm::DICompileUnit::NoDebug;
    char *const symbol = dispatch_symbol(function.getName().str().c_str(), is_written);
    version.setName(symbol);
    free(symbol);
    if (!entry)
        return;
    entry->replaceOperandWith(
        NAME,
        llvm::MDString::get(version.getContext(), (entry->getName() + "." DISPATCH_SUFFIX).str()));
    entry->replaceOperandWith(LINKAGE_NAME, nullptr);
    entry->replaceOperandWith(DECLARATION, nullptr);
}

llvm::Function *copy_for_avx2(llvm::Function &function)
{
    llvm::ValueToValueMapTy copied_values;
    llvm::Function *const version = llvm::CloneFunction(&function, copied_values);
    name_version(*version, function);
    version->setLinkage(llvm::GlobalValue::InternalLinkage);
    version->setComdat(function.getComdat());
    version->eraseMetadata(llvm::LLVMContext::MD_type);
    const llvm::StringRef earlier = function.getFnAttribute("target-features").getValueAsString();
    version->addFnAttr("target-features", (earlier + ",+avx2").str());
    return version;
}

llvm::FunctionAnalysisManager &function_analyses(llvm::Module &module,
                                                 llvm::ModuleAnalysisManager &analyses)
{
    return analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
}

} // namespace

bool dispatch_begin(llvm::Function &function, const function_state &state,
                    llvm::function_ref<bool()> gains)
{
    const choices &wanted = state.wanted;
    if (!wanted.of[KNOB_DISPATCH] || wanted.of[KNOB_SMALL] || !dispatch_limits_allow(function))
        return false;
    const bool pays = llvm::count_if(llvm::instructions(function), counts_as_instruction) <=
                          DISPATCH_MOST_INSTRUCTIONS &&
                      gains();
    if (!pays && !dispatch_gain_is_possible(function))
        return false;
    llvm::Function *const version = copy_for_avx2(function);
    function_state &inherited = function_state_of(*version) = state;
    inherited.values = {};
    inherited.applied.of[KNOB_DISPATCH] = wanted.of[KNOB_DISPATCH];
    candidates().insert({version, {&function, pays}});
    return pays;
}

bool dispatch_is_version(llvm::Function &function)
{
    return candidates().count(&function);
}

void dispatch_resume(llvm::Function &version, llvm::FunctionAnalysisManager &analyses)
{
    awaiting_judgement = &version;
    dispatch_gain_read_scalar(version, analyses);
}

void dispatch_after_pass(llvm::StringRef pass)
{
    if (!awaiting_judgement || pass != "LoopVectorizePass" || order_is_running())
        return;
    llvm::Function &version = *std::exchange(awaiting_judgement, nullptr);
    const bool pays = (candidates()[&version].pays || dispatch_gain_pays(version)) &&
                      !dispatch_limits_calls_wide(version);
    candidates()[&version].pays = pays;
    // No more time is spent on a copy that will be erased.
    function_state_of(version).skipping_stock = !pays;
}

void dispatch_settle(llvm::Module &module, llvm::ModuleAnalysisManager &analyses)
{
    awaiting_judgement = nullptr;
    candidates().remove_if([&](const std::pair<llvm::Function *, candidate> &entry) {
        llvm::Function &version = *entry.first;
        if (entry.second.pays && entry.second.original) {
            function_state &state =
                function_state_of(*llvm::cast<llvm::Function>(entry.second.original));
            for (const size_t knob : {KNOB_DISPATCH, KNOB_JAM, KNOB_JAM_WIDTH, KNOB_TILE})
                state.applied.of[knob] |= function_state_of(version).applied.of[knob];
            return false;
        }
        function_analyses(module, analyses).clear(version, version.getName());
        version.eraseFromParent();
        return true;
    });
}

void dispatch_finish(llvm::Module &module, llvm::ModuleAnalysisManager &analyses)
{
    if (candidates().empty())
        return;
    const processor_test test =
        dispatch_entry_make_test(*llvm::cast<llvm::Function>(candidates().front().second.original));
    for (const auto &[version, kept] : candidates()) {
        auto &function = *llvm::cast<llvm::Function>(kept.original);
        dispatch_entry_insert(function, *version, test);
        function_analyses(module, analyses).invalidate(function, llvm::PreservedAnalyses::none());
        // A release build of Clang does not verify its IR.
        if (llvm::verifyFunction(function) || llvm::verifyFunction(*version))
            diagnostics_fail("dispatching left broken code");
    }
    candidates().clear();
}
