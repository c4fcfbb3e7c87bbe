#include "plugins/llvm/inlining/inlining.h"

#include "plugins/llvm/safety/diagnostics.h"
#include "plugins/llvm/safety/floating_point.h"
#include "plugins/llvm/safety/safety.h"

// The functions that are `inline` in C's sense; see HAZARD_INLINE_ONLY.
static llvm::StringSet<> &inline_only_functions()
{
    static llvm::StringSet<> names;
    return names;
}

[[noreturn]] static void end_compile(const char *reason)
{
    report_inlining_failed(reason);
    report_send();
    diagnostics_fail("the file must keep its own optimisation level");
}

// The C library's own inline functions, such as atoi(), always have another definition.
static bool is_outside(const llvm::Function &function, const llvm::TargetLibraryInfoImpl &library)
{
    llvm::LibFunc known;
    return !function.isIntrinsic() && !function.getName().contains("__") &&
           !library.getLibFunc(function.getName(), known);
}

static const char *reason_in(const llvm::Function &function,
                             const llvm::TargetLibraryInfoImpl &library)
{
    bool asks = false;
    bool calls_outside = false;
    bool calls_by_pointer = false;
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const llvm::Function *const callee = call ? call->getCalledFunction() : nullptr;
        calls_by_pointer |= call && call->isIndirectCall();
        asks |= callee && callee->getIntrinsicID() == llvm::Intrinsic::is_constant;
        calls_outside |= callee && callee->isDeclaration() && is_outside(*callee, library);
    }
    if (asks && calls_outside)
        return HAZARD_CHECKS_CONSTANTS;
    // More inlining could bring a threaded interpreter a local variable that prevents its tail
    // calls.
    const char *const own = calls_by_pointer ? safety_check(function).ineligible_reason : nullptr;
    return own && strcmp(own, HAZARD_TAIL_CALL) == 0 ? own : nullptr;
}

void inlining_check_before(llvm::Module &module, llvm::ModuleAnalysisManager &)
{
    if (!job.inlining_options)
        return;
    if (exclusions_file_reason())
        end_compile(exclusions_file_reason());
    const llvm::TargetLibraryInfoImpl library{llvm::Triple(module.getTargetTriple())};
    for (const llvm::Function &function : module) {
        if (const char *const reason = reason_in(function, library))
            end_compile(reason);
        if (function.hasAvailableExternallyLinkage() && function.getName().find("_Z") != 0 &&
            is_outside(function, library))
            inline_only_functions().insert(function.getName());
    }
    if (const char *const hazard = floating_point_unit_hazard(module))
        end_compile(hazard);
}

void inlining_check_after(const llvm::Module &module)
{
    for (const llvm::Function &function : module)
        if (!function.use_empty() && inline_only_functions().count(function.getName()) > 0)
            end_compile(HAZARD_INLINE_ONLY);
}
