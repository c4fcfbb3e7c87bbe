// The vectoriser makes new loops, but gives them the hints of the old ones. So a hint with a number
// joins a loop's two forms.
#include "plugins/llvm/dispatch/gain.h"

#include "plugins/llvm/features/ir_work.h"

namespace
{

const char number_hint[] = "mlcc.loop";

struct scalar_loop {
    llvm::BasicBlock *header;
    double work;
    unsigned most_iterations; // 0 if that is unknown
};

// A function before it is vectorised, with those of its loops that might gain.
struct scalar_form {
    dispatch_function whole = {};
    llvm::SmallVector<scalar_loop, 4> loops;
};

scalar_form &version_before()
{
    static scalar_form form;
    return form;
}

bool is_real_call(const llvm::Instruction &instruction)
{
    return llvm::isa<llvm::CallBase>(instruction) &&
           (!llvm::isa<llvm::IntrinsicInst>(instruction) ||
            llvm::isa<llvm::MemIntrinsic>(instruction));
}

// The type of what an instruction computes or stores.
llvm::Type *value_type(const llvm::Instruction &instruction)
{
    return llvm::isa<llvm::StoreInst>(instruction) ? instruction.getOperand(0)->getType()
                                                   : instruction.getType();
}

// Whether a floating-point number is computed from its own value in the previous iteration.
bool feeds_itself(const llvm::PHINode &phi)
{
    return phi.getType()->isFloatingPointTy() &&
           llvm::any_of(phi.users(), [&](const llvm::User *user) {
               return llvm::is_contained(phi.incoming_values(), user);
           });
}

bool might_gain(const llvm::Loop &loop)
{
    if (!loop.isInnermost() || !loop.getExitingBlock() ||
        llvm::any_of(loop.getHeader()->phis(), feeds_itself))
        return false;
    bool loads = false;
    bool stores = false;
    for (const llvm::BasicBlock *const block : loop.blocks()) {
        for (const llvm::Instruction &instruction : *block) {
            if (is_real_call(instruction) || value_type(instruction)->isVectorTy())
                return false;
            loads |= llvm::isa<llvm::LoadInst>(instruction);
            stores |= llvm::isa<llvm::StoreInst>(instruction);
        }
    }
    return loads || !stores;
}

// The analyses are computed here and then dropped, because a cached one could change what later
// passes do.
scalar_form read_scalar_form(llvm::Function &function)
{
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    scalar_form form;
    llvm::DenseMap<const llvm::Loop *, size_t> numbers;
    for (const llvm::Loop *const loop : loops.getLoopsInPreorder()) {
        if (might_gain(*loop)) {
            numbers[loop] = form.loops.size();
            form.loops.push_back({loop->getHeader(), 0, 0});
        }
    }
    if (form.loops.empty())
        return form;
    const llvm::BranchProbabilityInfo probabilities(function, loops);
    const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
    const auto frequency_of = [&](const llvm::BasicBlock &block) {
        return static_cast<double>(frequencies.getBlockFreq(&block).getFrequency());
    };
    for (const llvm::BasicBlock &block : function) {
        unsigned cost = 0;
        for (const llvm::Instruction &instruction : block) {
            if (counts_as_instruction(instruction)) {
                form.whole.instructions++;
                cost += is_real_call(instruction) ? DISPATCH_CALL_WORK : 1;
            }
        }
        const double work = cost * frequency_of(block) / frequency_of(function.getEntryBlock());
        form.whole.work += work;
        if (const auto found = numbers.find(loops.getLoopFor(&block)); found != numbers.end())
            form.loops[found->second].work += work;
    }
    return form;
}

bool vector_loop_gains(const llvm::Loop &loop, const scalar_loop &before)
{
    enum { AVX2_BITS = 256 };
    const llvm::DataLayout &layout = loop.getHeader()->getModule()->getDataLayout();
    dispatch_loop body = {};
    unsigned lanes = UINT_MAX; // the fewest in a wide vector
    for (const llvm::BasicBlock *const block : loop.blocks()) {
        for (const llvm::Instruction &instruction : *block) {
            auto *const vector = llvm::dyn_cast<llvm::FixedVectorType>(value_type(instruction));
            if (vector && layout.getTypeSizeInBits(vector) >= AVX2_BITS)
                lanes = std::min(lanes, vector->getNumElements());
            if (llvm::isa<llvm::InsertElementInst, llvm::ExtractElementInst>(instruction))
                body.lane_moves++;
            else if (vector && llvm::isa<llvm::StoreInst>(instruction))
                body.stores++;
            else if (vector && instruction.mayReadFromMemory())
                body.loads++;
            else if (vector && !llvm::isa<llvm::PHINode, llvm::BitCastInst>(instruction))
                body.operations++;
        }
    }
    body.carries_float = llvm::any_of(loop.getHeader()->phis(), feeds_itself);
    body.is_short =
        before.most_iterations > 0 && before.most_iterations / lanes < DISPATCH_LEAST_VECTORS;
    return lanes != UINT_MAX && dispatch_loop_gains(&body);
}

} // namespace

bool dispatch_gain_is_possible(llvm::Function &function)
{
    scalar_form form = read_scalar_form(function);
    for (const scalar_loop &loop : form.loops)
        form.whole.gaining_work += loop.work;
    return !form.loops.empty() && dispatch_pays(&form.whole);
}

void dispatch_gain_read_scalar(llvm::Function &version, llvm::FunctionAnalysisManager &analyses)
{
    scalar_form &form = version_before() = read_scalar_form(version);
    const llvm::LoopInfo &loops = analyses.getResult<llvm::LoopAnalysis>(version);
    llvm::ScalarEvolution &evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(version);
    for (unsigned number = 0; number < form.loops.size(); number++) {
        llvm::Loop *const loop = loops.getLoopFor(form.loops[number].header);
        form.loops[number].most_iterations = evolution.getSmallConstantMaxTripCount(loop);
        llvm::addStringMetadataToLoop(loop, number_hint, number + 1);
    }
}

bool dispatch_gain_pays(llvm::Function &version)
{
    scalar_form &form = version_before();
    const llvm::DominatorTree dominators(version);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop *const loop : loops.getLoopsInPreorder()) {
        const size_t number = llvm::getIntLoopAttribute(loop, number_hint) - 1;
        // Another vector loop may follow for the last iterations, but the work counts only once.
        if (number < form.loops.size() && vector_loop_gains(*loop, form.loops[number]))
            form.whole.gaining_work += std::exchange(form.loops[number].work, 0);
    }
    return dispatch_pays(&form.whole);
}
