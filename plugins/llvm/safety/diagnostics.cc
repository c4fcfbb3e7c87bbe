#include "plugins/llvm/safety/diagnostics.h"

#include "plugins/llvm/function_state.h"

namespace
{

bool has_decision(const llvm::Function &function)
{
    const function_state *const state = function_state_named(function.getName());
    return job.inlining_options || (state && !choices_is_empty(&state->applied));
}

class diagnostic_filter : public llvm::DiagnosticHandler
{
  public:
    explicit diagnostic_filter(std::unique_ptr<llvm::DiagnosticHandler> earlier)
        : clang_handler(std::move(earlier))
    {
    }

    bool handleDiagnostics(const llvm::DiagnosticInfo &info) override
    {
        const auto *const remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&info);
        if (remark && has_decision(remark->getFunction()))
            return true;
        const auto *const frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(&info);
        if (frame && has_decision(frame->getFunction()))
            frame->getFunction().getContext().emitError(
                "mlcc: a decision " PROTOCOL_DIAGNOSTIC_ERROR);
        return clang_handler->handleDiagnostics(info);
    }

    bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override
    {
        return clang_handler->isAnalysisRemarkEnabled(pass);
    }
    bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override
    {
        return clang_handler->isMissedOptRemarkEnabled(pass);
    }
    bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override
    {
        return clang_handler->isPassedOptRemarkEnabled(pass);
    }
    bool isAnyRemarkEnabled() const override
    {
        return clang_handler->isAnyRemarkEnabled();
    }

  private:
    std::unique_ptr<llvm::DiagnosticHandler> clang_handler;
};

} // namespace

void diagnostics_watch(llvm::LLVMContext &context)
{
    context.setDiagnosticHandler(
        std::make_unique<diagnostic_filter>(context.getDiagnosticHandler()));
}

void diagnostics_fail(const char *message)
{
    llvm::errs() << "mlcc: " << message << "\n";
    end_compiler(EXIT_FAILURE);
}
