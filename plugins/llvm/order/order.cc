#include "plugins/llvm/order/order.h"

#include "plugins/llvm/features/ir_features.h"
#include "plugins/llvm/nests/jam.h"
#include "plugins/llvm/safety/diagnostics.h"

// A hash of the function's instructions and edges, which -g does not change.
static uint64_t fingerprint_of(const llvm::Function &function)
{
    // Values are numbered in the order in which they first appear.
    llvm::DenseMap<const llvm::Value *, uint64_t> numbers;
    uint64_t hash = 1;
    const auto add = [&](const llvm::Value *value) {
        const auto *const number = llvm::dyn_cast<llvm::ConstantInt>(value);
        hash = fingerprint_add(hash,
                               number ? ~number->getLimitedValue()
                                      : numbers.try_emplace(value, numbers.size()).first->second);
    };
    for (const llvm::BasicBlock &block : function) {
        add(&block);
        for (const llvm::Instruction &instruction : block) {
            if (instruction.isDebugOrPseudoInst())
                continue;
            add(&instruction);
            hash = fingerprint_add(hash, instruction.getOpcode());
            for (const llvm::Use &operand : instruction.operands())
                add(operand);
        }
    }
    return hash;
}

static llvm::FunctionPassManager *pipelines[PASS_COUNT];
static bool running;

static bool make_pipeline(llvm::PassBuilder &builder, size_t pass)
{
    const llvm::StringRef text = pipeline_text(pass_table[pass].in[FAMILY_CLANG]);
    auto pipeline = std::make_unique<llvm::FunctionPassManager>();
    if (llvm::errorToBool(builder.parsePassPipeline(*pipeline, text)))
        return false;
    pipelines[pass] = pipeline.release();
    return true;
}

void order_prepare(llvm::PassBuilder &builder, function_state &state)
{
    const uint64_t wanted = choices_passes(&state.wanted);
    uint64_t available = 0;
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        if (wanted >> pass & 1 &&
            (pass <= PASS_TILE || pipelines[pass] || make_pipeline(builder, pass)))
            available |= uint64_t{1} << pass;
    pass_driver_start(&state.driver, &state.wanted, state.needs_stock || state.stock_always_runs,
                      available);
}

void order_run(function_state &state, llvm::Function &function,
               llvm::FunctionAnalysisManager &analyses)
{
    static const ir_reader llvm_ir_reader = {
        [](void *code) { return fingerprint_of(*static_cast<llvm::Function *>(code)); },
        [](void *code, features *values) {
            ir_features_read(*static_cast<llvm::Function *>(code), values);
        },
    };
    running = true;
    for (size_t pass;
         (pass = pass_driver_next(&state.driver, &llvm_ir_reader, &function)) != PASS_STOP;) {
        state.applied.order = pass_sequencer_order(&state.driver.sequencer);
        if (pass == PASS_STOCK)
            break;
        if (pass <= PASS_TILE) {
            jam_run_step(function, analyses, state, pass);
            continue;
        }
        const bool untouched = pipelines[pass]->run(function, analyses).areAllPreserved();
        // A release build of Clang does not verify its IR. After this error the wrapper runs the
        // plain compile.
        if (!untouched && llvm::verifyFunction(function))
            diagnostics_fail("a pass left broken code");
    }
    running = false;
}

bool order_is_running()
{
    return running;
}
