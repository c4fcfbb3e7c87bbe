// mlcc's LLVM pass plugin. When inlining is over and vectorising is about to begin, it reads each
// function's features or gives it the options and the order of passes that the wrapper decided on.
#include "plugins/llvm/apply.h"
#include "plugins/llvm/calls/libc.h"
#include "plugins/llvm/dispatch/dispatch.h"
#include "plugins/llvm/features/ir_features.h"
#include "plugins/llvm/inlining/added_inlining.h"
#include "plugins/llvm/inlining/inlining.h"
#include "plugins/llvm/loop_hints.h"
#include "plugins/llvm/nests/jam.h"
#include "plugins/llvm/order/order.h"
#include "plugins/llvm/order/skips.h"
#include "plugins/llvm/profile/profile.h"
#include "plugins/llvm/safety/diagnostics.h"
#include "plugins/llvm/safety/exclusions.h"
#include "plugins/llvm/safety/floating_point.h"
#include "plugins/llvm/safety/safety.h"
#include "plugins/llvm/safety/selects.h"

namespace
{

llvm::PassBuilder *pass_builder;

std::string &real_source_name()
{
    static std::string name;
    return name;
}

void start_module(llvm::Module &module, llvm::ModuleAnalysisManager &analyses)
{
    real_source_name() = module.getSourceFileName();
    job_select_unit(real_source_name().c_str());
    profile_start_module(module);
    for (const llvm::Function &function : module)
        if (!function.isDeclarationForLinker())
            report_defined(function.getName().str().c_str());
    exclusions_mark(module);
    safety_note_module(module);
    floating_point_note_module(module, analyses);
    diagnostics_watch(module.getContext());
}

// Leaves in `state.wanted` the part of the function's decision that is safe for it.
void settle_decision(llvm::Function &function, function_state &state)
{
    state.past_inlining = true;
    if (job.observes || job.asks)
        ir_features_read(function, &state.values);
    if (job.asks)
        state.linked = job_read_options(job_ask(function.getName().ltrim('\1').str().c_str(),
                                                &state.values, function.hasProfileData()),
                                        FAMILY_CLANG, &state.wanted);
    if (job_has_users_lto() && !job.has_no_secrets && choices_may_add_branch(&state.wanted) &&
        selects_are_in_loops(llvm::LoopInfo(llvm::DominatorTree(function)))) {
        state.wanted = {};
        state.restriction = "with Clang's -flto, the link could make branches of its selects";
    }
    if (const char *const reason = floating_point_restrict(function, &state.wanted))
        state.restriction = reason;
    const order wanted_order = state.wanted.order;
    function_state_check_safety(function, state);
    if (!choices_is_empty(&state.wanted))
        state.wanted.order = wanted_order;
    state.driver.stopped = true;
}

void apply_decision(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                    function_state &state)
{
    if (choices_is_empty(&state.wanted))
        return;
    options_apply(function, analyses.getResult<llvm::LoopAnalysis>(function), state);
    if (!job.lto)
        skips_prepare_backend(function, state);
    order_prepare(*pass_builder, state);
    order_run(state, function, analyses);
}

void before_stock(llvm::Function &function, llvm::FunctionAnalysisManager &analyses)
{
    function_state &state = function_state_of(function);
    if (dispatch_is_version(function)) {
        jam_nests(function, analyses, state);
        dispatch_resume(function, analyses);
        apply_decision(function, analyses, state);
    } else if (!state.past_inlining) {
        settle_decision(function, state);
        libc_inline_calls(function, analyses, state);
        // If the AVX2 version has the jammed loops, the few processors without AVX2 do without
        // them.
        if (!dispatch_begin(function, state,
                            [&] { return jam_gains_from_avx2(function, analyses, state.wanted); }))
            jam_nests(function, analyses, state);
        apply_decision(function, analyses, state);
    }
    state.skipping_stock = order_replaces(&state.applied.order);
}

void after_stock(llvm::Function &function, llvm::FunctionAnalysisManager &analyses)
{
    function_state &state = function_state_of(function);
    // With ThinLTO the stock sequence runs at the link, out of the plugin's reach. Only attributes
    // and the hints that forbid something last until then.
    if (!state.past_inlining) {
        for (const size_t knob :
             {KNOB_VECTOR_WIDTH, KNOB_INTERLEAVE, KNOB_UNROLL_COUNT, KNOB_DISTRIBUTE})
            state.wanted.of[knob] = 0;
        state.wanted.of[KNOB_UNROLL] =
            state.wanted.of[KNOB_UNROLL] == 1 ? 0 : state.wanted.of[KNOB_UNROLL];
        choices_keep_dce(&state.wanted);
        state.stock_always_runs = true;
        settle_decision(function, state);
        apply_decision(function, analyses, state);
    }
    state.skipping_stock = false;
    order_run(state, function, analyses);
    if (!state.note && !choices_is_empty(&state.applied))
        loop_remove_forcing_hints(function);
    if (!job.has_no_secrets && (choices_may_add_branch(&state.applied) || job.inlining_options ||
                                job_changes_inlining())) {
        if (job_adds_lto())
            selects_keep_at_link(llvm::LoopInfo(llvm::DominatorTree(function)));
        selects_keep(function);
        skips_keep_selects(function, state);
    }
    const std::string symbol = function.getName().ltrim('\1').str();
    report_function(symbol.c_str(), symbol.c_str(), &state.applied,
                    state.note ? state.note : state.restriction, &state.values,
                    state.driver.trace ? state.driver.trace : state.nest_trace.c_str());
}

void finish_module(llvm::Module &module, llvm::ModuleAnalysisManager &)
{
    inlining_check_after(module);
    added_inlining_limit_link(module);
    module.setSourceFileName(real_source_name());
    if (!report_send())
        module.getContext().emitError("mlcc: cannot write the report");
}

// A pass that calls `act` on a module or a function. It preserves all analyses: the passes of an
// order and dispatching keep them up to date themselves, and attributes and hints affect none.
template <typename IR> struct callback_pass : llvm::PassInfoMixin<callback_pass<IR>> {
    using action = void (*)(IR &, llvm::AnalysisManager<IR> &);

    explicit callback_pass(action to_do) : act(to_do)
    {
    }

    llvm::PreservedAnalyses run(IR &ir, llvm::AnalysisManager<IR> &analyses)
    {
        act(ir, analyses);
        return llvm::PreservedAnalyses::all();
    }

    static bool isRequired()
    {
        return true;
    }

    action act;
};

void register_passes(llvm::PassBuilder &builder)
{
    // A command replayed from a compilation database comes without a job, and compiles plainly.
    if (!job_open(nullptr))
        return;
    if (!job.observes)
        job_limit_memory();
    pass_builder = &builder;
    builder.registerPipelineStartEPCallback([](llvm::ModulePassManager &manager, auto...) {
        manager.addPass(callback_pass<llvm::Module>(start_module));
    });
    builder.registerPipelineEarlySimplificationEPCallback(
        [](llvm::ModulePassManager &manager, auto...) {
            manager.addPass(callback_pass<llvm::Module>(floating_point_survey));
            manager.addPass(callback_pass<llvm::Module>(inlining_check_before));
        });
    builder.registerScalarOptimizerLateEPCallback([](llvm::FunctionPassManager &manager, auto...) {
        manager.addPass(callback_pass<llvm::Function>(added_inlining_limit));
    });
    builder.registerVectorizerStartEPCallback([](llvm::FunctionPassManager &manager, auto...) {
        manager.addPass(callback_pass<llvm::Function>(before_stock));
    });
    builder.registerOptimizerLastEPCallback([](llvm::ModulePassManager &manager, auto...) {
        manager.addPass(callback_pass<llvm::Module>(dispatch_settle));
        manager.addPass(
            llvm::createModuleToFunctionPassAdaptor(callback_pass<llvm::Function>(after_stock)));
        manager.addPass(callback_pass<llvm::Module>(dispatch_finish));
        manager.addPass(callback_pass<llvm::Module>(finish_module));
    });
    builder.getPassInstrumentationCallbacks()->registerAfterPassCallback(
        [](llvm::StringRef pass, const auto &...) {
            profile_after_pass(pass);
            dispatch_after_pass(pass);
        });
    builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
        [](llvm::StringRef pass, const auto &...) { profile_before_pass(pass); });
    if (!job.observes)
        builder.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
            skips_allow);
}

} // namespace

// Clang writes its output under a temporary name, which these handlers remove.
void end_compiler(int status)
{
    llvm::sys::RunInterruptHandlers();
    std::_Exit(status);
}

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "mlcc", "1", register_passes};
}
