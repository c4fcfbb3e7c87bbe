#include "plugins/llvm/inlining/added_inlining.h"

#include "plugins/llvm/profile/profile.h"
#include "plugins/llvm/safety/selects.h"
#include "plugins/llvm/safety/wipes.h"

static bool has_buffer(const llvm::Function &function)
{
    const llvm::DataLayout &layout = function.getParent()->getDataLayout();
    return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction &instruction) {
        const auto *const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        return local && (local->isArrayAllocation() ||
                         layout.getTypeAllocSize(local->getAllocatedType()).getKnownMinValue() >=
                             LEAST_BUFFER_BYTES);
    });
}

static bool must_stay_out_of_callers(const llvm::Function &function)
{
    return !function.hasFnAttribute(llvm::Attribute::AlwaysInline) &&
           (has_buffer(function) || (!job.has_no_secrets && selects_depend_on_caller(function)));
}

// With no profile, and with the threshold of -O2. The caller's attributes lower that for -Os.
static bool plain_build_inlines(llvm::CallBase &call, llvm::FunctionAnalysisManager &analyses)
{
    enum { PLAIN_THRESHOLD = 225 };
    llvm::Function &callee = *call.getCalledFunction();
    llvm::InlineParams limits = llvm::getInlineParams(PLAIN_THRESHOLD);
    limits.DefaultThreshold = PLAIN_THRESHOLD;
    limits.OptSizeThreshold = llvm::InlineConstants::OptSizeThreshold;
    limits.OptMinSizeThreshold = llvm::InlineConstants::OptMinSizeThreshold;
    if (profile_gave_inline_hint(callee))
        limits.HintThreshold = PLAIN_THRESHOLD;
    return static_cast<bool>(llvm::getInlineCost(
        call, limits, analyses.getResult<llvm::TargetIRAnalysis>(callee),
        [&](llvm::Function &any) -> llvm::AssumptionCache & {
            return analyses.getResult<llvm::AssumptionAnalysis>(any);
        },
        [&](llvm::Function &any) -> const llvm::TargetLibraryInfo & {
            return analyses.getResult<llvm::TargetLibraryAnalysis>(any);
        }));
}

void added_inlining_limit(llvm::Function &function, llvm::FunctionAnalysisManager &analyses)
{
    if ((!job.inlining_options && !job_changes_inlining()) ||
        function.hasFnAttribute(llvm::Attribute::AlwaysInline))
        return;
    const bool stays_out = must_stay_out_of_callers(function);
    bool is_called = job_adds_lto() && !function.isDiscardableIfUnused();
    for (llvm::User *const user : function.users()) {
        auto *const call = llvm::dyn_cast<llvm::CallBase>(user);
        if (!call || call->getCalledFunction() != &function || (is_called && !stays_out) ||
            plain_build_inlines(*call, analyses))
            continue;
        is_called = true;
        if (stays_out)
            call->setIsNoInline();
    }
    // Another file may use an instance that it has only seen declared.
    if (is_called && function.hasLinkOnceODRLinkage())
        function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    if (!job.has_no_secrets)
        wipes_add_barriers(function, is_called);
}

void added_inlining_limit_link(llvm::Module &module)
{
    for (llvm::Function &function : module)
        if (job_adds_lto() && must_stay_out_of_callers(function))
            function.addFnAttr(llvm::Attribute::NoInline);
}
