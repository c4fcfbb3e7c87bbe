#include "plugins/llvm/safety/floating_point.h"

#include "plugins/llvm/loop_hints.h"
#include "plugins/llvm/safety/constants.h"
#include "plugins/llvm/safety/late_constants.h"

namespace
{

// What some function bodies do in floating point.
struct operations : float_operations {
    operations() : float_operations()
    {
    }

    llvm::SmallVector<const llvm::CallBase *, 8> foldable;
    bool has_simd_loop = false;
    bool multiplies = false, adds = false; // where fusing is allowed, on a processor with FMA
};

bool has_vector_library;
// Why the module's results could change if any value could become a constant, or null.
const char *module_hazard;

llvm::StringRef target_features(const llvm::Function &function)
{
    return function.getFnAttribute("target-features").getValueAsString();
}

bool is_x86(const llvm::Function &function)
{
    return llvm::Triple(function.getParent()->getTargetTriple()).isX86();
}

// Processors other than x86 are assumed to have it.
bool has_fused_multiply_add(const llvm::Function &function)
{
    return target_features(function).contains("+fma") || !is_x86(function);
}

// The x87 keeps more digits in a register than on the stack.
bool computes_on_x87(const llvm::Function &function)
{
    return target_features(function).contains("+x87") &&
           !target_features(function).contains("+sse2");
}

math_kind kind_of_call(const llvm::CallBase &call)
{
    const llvm::Function *const callee = call.getCalledFunction();
    return callee ? math_kind_of(callee->getName().str().c_str()) : MATH_OTHER;
}

bool is_nonzero_literal(const llvm::Value *value)
{
    const auto *const literal = llvm::dyn_cast<llvm::ConstantFP>(value);
    return literal && !literal->isZero();
}

void read_call(const llvm::CallBase &call, operations &found)
{
    const math_kind kind = kind_of_call(call);
    // The back end merges these only if they do not set errno.
    found.sine |= kind == MATH_SIN && call.doesNotAccessMemory();
    found.cosine |= kind == MATH_COS && call.doesNotAccessMemory();
    found.sets_mode |= kind == MATH_ENVIRONMENT;
    if (llvm::isa<llvm::ConstrainedFPIntrinsic>(call)) {
        found.hazard = ROUNDING_MODE;
    } else if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd) {
        found.foldable.push_back(&call);
        // Where the vectoriser can keep a sum in order, as on AArch64, it does so unfused.
        if (llvm::isa<llvm::PHINode>(call.getArgOperand(2)) && !is_x86(*call.getFunction()))
            found.hazard = ROUNDING_FUSED;
    } else if (kind == MATH_POWI) {
        found.hazard = ROUNDING_POWER;
    } else if (kind == MATH_MIN_MAX) {
        if (llvm::none_of(call.args(), is_nonzero_literal))
            found.hazard = ROUNDING_MIN_MAX;
    } else if (kind != MATH_OTHER && kind != MATH_ENVIRONMENT) {
        found.foldable.push_back(&call);
        found.hazard = has_vector_library ? ROUNDING_SIMD : found.hazard;
    }
}

void read_arithmetic(const llvm::Instruction &instruction, operations &found)
{
    const llvm::Function &function = *instruction.getFunction();
    const llvm::Type *const type = instruction.getType()->getScalarType();
    found.computes = true;
    if (computes_on_x87(function))
        found.ineligible_reason = ROUNDING_PRECISION;
    if (type->getPrimitiveSizeInBits() < 32)
        found.hazard = ROUNDING_PRECISION;
    if (type->isPPC_FP128Ty())
        found.hazard = ROUNDING_FOLDED;
    if (!llvm::isa<llvm::FPMathOperator>(instruction))
        return;
    if (instruction.hasAllowReassoc() || instruction.hasAllowReciprocal() ||
        instruction.hasApproxFunc() || instruction.hasNoSignedZeros())
        found.ineligible_reason = ROUNDING_FAST_MATH;
    if (!instruction.hasAllowContract() || !has_fused_multiply_add(function))
        return;
    const unsigned code = instruction.getOpcode();
    found.multiplies |= code == llvm::Instruction::FMul;
    found.adds |= code == llvm::Instruction::FAdd || code == llvm::Instruction::FSub;
}

void read_function(const llvm::Function &function, operations &found)
{
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
        if (const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            read_call(*call, found);
        if (is_float(&instruction))
            read_arithmetic(instruction, found);
        found.has_simd_loop |= loop_has_forcing_hint(instruction);
    }
}

// LLVM folds fmuladd with one rounding if all operands are constants, and with two if only the
// factors are. It runs with one rounding if the processor can fuse, and with two if not.
template <typename Constants>
bool multiply_add_may_fold(const llvm::CallBase &call, const Constants &constants)
{
    return constants.contains(call.getArgOperand(0)) && constants.contains(call.getArgOperand(1)) &&
           (constants.contains(call.getArgOperand(2)) ||
            has_fused_multiply_add(*call.getFunction()));
}

// Why the call's result could change if its operands became constants, or null.
template <typename Constants>
const char *folding_hazard(const llvm::CallBase &call, const Constants &constants)
{
    if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd)
        return multiply_add_may_fold(call, constants) ? ROUNDING_FOLDED : nullptr;
    bool all_constant = true;
    for (const llvm::Value *const argument : call.args()) {
        const bool constant = constants.contains(argument);
        if (constant && kind_of_call(call) == MATH_POW && !llvm::isa<llvm::Constant>(argument))
            return ROUNDING_POWER;
        all_constant &= constant;
    }
    return all_constant ? ROUNDING_LIBM : nullptr;
}

// Why the passes on the IR must run as in the plain build, or null.
const char *hazard_in(llvm::ArrayRef<const llvm::Function *> bodies, inlining_reach reach)
{
    operations found;
    for (const llvm::Function *const body : bodies)
        read_function(*body, found);
    if (const char *const ineligible_reason = float_ineligible_reason(&found, reach))
        return ineligible_reason;
    if (found.hazard)
        return found.hazard;
    if (found.has_simd_loop && found.computes)
        return ROUNDING_SIMD;
    if (found.sine && found.cosine)
        return ROUNDING_SINCOS;
    if (reach == REACH_PROGRAM ? found.multiplies || found.adds : found.multiplies && found.adds)
        return ROUNDING_FUSED;
    if (found.foldable.empty())
        return nullptr;
    const possible_constants constants(bodies, reach);
    for (const llvm::CallBase *const call : found.foldable)
        if (const char *const reason = folding_hazard(*call, constants))
            return reason;
    return nullptr;
}

const char *hazard_in_module(const llvm::Module &module, inlining_reach reach)
{
    llvm::SmallVector<const llvm::Function *, 32> bodies;
    for (const llvm::Function &function : module)
        bodies.push_back(&function);
    return hazard_in(bodies, reach);
}

// With LTO, a math function in another file may be inlined here and find constants.
bool passes_float_to_another_file(const llvm::Instruction &instruction)
{
    const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function *const callee = call ? call->getCalledFunction() : nullptr;
    return callee && callee->isDeclaration() && !callee->isIntrinsic() &&
           (is_float(call) || llvm::any_of(call->args(), is_float));
}

const char *hazard_in_function(const llvm::Function &function)
{
    if (job.relaxed)
        return nullptr;
    if (!job.lto)
        return hazard_in({&function}, REACH_FUNCTION);
    return llvm::any_of(llvm::instructions(function), passes_float_to_another_file) ? ROUNDING_LIBM
                                                                                    : module_hazard;
}

// Whether a function's only hazards are calls that could be folded.
bool only_folds(const operations &found)
{
    return !found.hazard && !found.has_simd_loop && !(found.multiplies && found.adds) &&
           !float_ineligible_reason(&found, REACH_FUNCTION);
}

// The passes up to here have run as in the plain build, so they have folded the same calls. Adds
// the choices that can fold no others.
void keep_late_choices(llvm::Function &function, const choices &asked, choices *wanted)
{
    operations found;
    read_function(function, found);
    if (job.lto || !only_folds(found))
        return;
    const late_constants constants(function);
    const bool may_fold = llvm::any_of(found.foldable, [&](const llvm::CallBase *call) {
        return folding_hazard(*call, constants);
    });
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (may_fold
                ? knob_has(knob, KNOB_MAKES_NO_CONSTANT) && !has_fused_multiply_add(function)
                : knob_has(knob, KNOB_MAKES_NO_CONSTANT) || knob_has(knob, KNOB_KEEPS_ITERATIONS) ||
                      knob_has(knob, KNOB_NEEDS_GLIBC))
            wanted->of[knob] = asked.of[knob];
}

// Unlike GCC, LLVM unrolls on its IR. On AArch64 the machine combiner fuses.
bool acts_after_instruction_selection(size_t knob)
{
    return knobs[knob].phase == PHASE_BACK_END && !knob_has(knob, KNOB_ROUNDS_WITH_CLANG);
}

// A width lets the vectoriser reorder a sum, so loops that carry one in a register get none. The
// passes of an order could move a sum from memory into a register after that has been checked.
bool order_may_expose_sum(const llvm::Function &function, const choices &wanted)
{
    return choices_passes(&wanted) != 0 &&
           llvm::any_of(llvm::instructions(function), [](const llvm::Instruction &instruction) {
               return llvm::isa<llvm::FPMathOperator>(instruction);
           });
}

} // namespace

void floating_point_note_module(llvm::Module &module, llvm::ModuleAnalysisManager &analyses)
{
    const auto defined = llvm::find_if(
        module, [](const llvm::Function &function) { return !function.isDeclaration(); });
    if (job.relaxed || defined == module.end())
        return;
    has_vector_library = analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module)
                             .getManager()
                             .getResult<llvm::TargetLibraryAnalysis>(*defined)
                             .isFunctionVectorizable("sinf");
    module_hazard = hazard_in_module(module, REACH_PROGRAM);
}

const char *floating_point_early_hazard()
{
    return module_hazard;
}

const char *floating_point_unit_hazard(const llvm::Module &module)
{
    return module_hazard ? hazard_in_module(module, REACH_UNIT) : nullptr;
}

void floating_point_survey(llvm::Module &module, llvm::ModuleAnalysisManager &)
{
    if (!job_needs_rounding())
        return;
    const rounding_hazards hazards = {floating_point_unit_hazard(module), module_hazard};
    report_rounding(hazards, hazards); // this plugin makes no call opaque
}

const char *floating_point_ineligible_reason(const llvm::Function &function)
{
    operations found;
    if (!job.relaxed)
        read_function(function, found);
    return float_ineligible_reason(&found, REACH_FUNCTION);
}

const char *floating_point_restrict(llvm::Function &function, choices *wanted)
{
    if (choices_is_empty(wanted))
        return nullptr;
    const choices asked = *wanted;
    const char *const hazard = hazard_in_function(function);
    if (hazard) {
        *wanted = {};
        for (size_t knob = 0; knob < KNOB_COUNT; knob++)
            wanted->of[knob] = acts_after_instruction_selection(knob) ? asked.of[knob] : 0;
        keep_late_choices(function, asked, wanted);
    } else if (order_may_expose_sum(function, asked)) {
        wanted->of[KNOB_VECTOR_WIDTH] = 0;
    }
    if (memcmp(&asked, wanted, sizeof asked) == 0)
        return nullptr;
    return hazard ? hazard : ROUNDING_SIMD;
}
