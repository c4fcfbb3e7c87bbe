#include "integration/llvm/order.h"

static llvm::FunctionPassManager *pipelines[PASS_COUNT];
static bool running;

static bool make_pipeline(llvm::PassBuilder &builder, size_t pass)
{
    llvm::StringRef text = pass_table[pass].in[FAMILY_CLANG];
    // Asked for by name, a later version takes it for an error if one round is not enough.
    if (LLVM_VERSION_MAJOR >= 18 && text == "instcombine")
        text = "instcombine<no-verify-fixpoint>";
    auto pipeline = std::make_unique<llvm::FunctionPassManager>();
    if (llvm::errorToBool(builder.parsePassPipeline(*pipeline, text)))
        return false;
    pipelines[pass] = pipeline.release();
    return true;
}

void order_prepare(llvm::PassBuilder &builder, order &wanted)
{
    for (size_t i = wanted.length; i-- > 0;)
        if (i < wanted.length && wanted.steps[i] != PASS_STOCK && !pipelines[wanted.steps[i]] &&
            !make_pipeline(builder, wanted.steps[i]))
            order_remove(&wanted, i);
}

void order_run(const order &steps, size_t first, size_t end, llvm::Function &function,
               llvm::FunctionAnalysisManager &analyses)
{
    running = true;
    for (size_t i = first; i < end; i++) {
        pipelines[steps.steps[i]]->run(function, analyses);
        // A released Clang checks nothing itself. The wrapper goes on to the plain compile.
        if (llvm::verifyFunction(function))
            llvm::report_fatal_error("mlcc: a pass left broken code", false);
    }
    running = false;
}

bool order_is_running()
{
    return running;
}
