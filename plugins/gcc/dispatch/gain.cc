// The vectoriser changes a loop in place, and gives new numbers to the copies that it makes for the
// last iterations and for overlapping arrays. So a loop's number joins its two forms.
#include "plugins/gcc/dispatch/gain.h"

#include "plugins/gcc/dispatch/vectoriser_query.h"
#include "plugins/gcc/features/ir_work.h"

namespace
{

struct scalar_loop {
    double work;
    bool has_vectors; // the source has its own, which AVX2 does not widen
    bool has_calls;
    trial_result with_avx2;
};

dispatch_function scalar_function;
vec<scalar_loop> scalar_loops;

bool is_vector(tree value)
{
    return value && VECTOR_TYPE_P(TREE_TYPE(value));
}

bool is_real_call(const gimple *statement)
{
    return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
           !is_inexpensive_builtin(gimple_call_fndecl(statement));
}

void read_scalar_block(basic_block block)
{
    scalar_loop &around = scalar_loops[block->loop_father->num];
    unsigned cost = 0;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        if (!statement_is_instruction(gsi_stmt(at)))
            continue;
        const bool calls = is_real_call(gsi_stmt(at));
        scalar_function.instructions++;
        cost += calls ? DISPATCH_CALL_WORK : 1;
        around.has_calls |= calls;
        around.has_vectors |= is_vector(gimple_get_lhs(gsi_stmt(at)));
    }
    const double work =
        cost * block->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count).to_double();
    scalar_function.work += work;
    around.work += work;
}

bool changes_element_width(const gimple *assignment)
{
    switch (gimple_assign_rhs_code(assignment)) {
    case VEC_UNPACK_LO_EXPR:
    case VEC_UNPACK_HI_EXPR:
    case VEC_WIDEN_MULT_LO_EXPR:
    case VEC_WIDEN_MULT_HI_EXPR:
    case VEC_PACK_TRUNC_EXPR:
        return true;
    default:
        return false;
    }
}

// How many lanes a statement takes out of a vector or puts into one. Copying one value to all the
// lanes is a single operation. To widen or narrow elements, AVX2 must also move them between the
// two halves of a register, which costs about as much as two such moves.
unsigned lanes_moved(const gimple *statement)
{
    if (!is_gimple_assign(statement))
        return 0;
    if (changes_element_width(statement))
        return 2;
    tree value = gimple_assign_rhs1(statement);
    if (TREE_CODE(value) == CONSTRUCTOR && is_vector(value) && !uniform_vector_p(value))
        return CONSTRUCTOR_NELTS(value);
    return TREE_CODE(value) == BIT_FIELD_REF && is_vector(TREE_OPERAND(value, 0));
}

// Counts the statements that compute or store a value for which `counts` holds, in a loop but not
// in the loops inside it.
dispatch_loop read_loop_body(class loop *around, bool (*counts)(tree))
{
    dispatch_loop body = {};
    basic_block *const blocks = get_loop_body(around);
    for (unsigned i = 0; i < around->num_nodes; i++) {
        if (blocks[i]->loop_father != around)
            continue;
        for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at)) {
            gimple *const statement = gsi_stmt(at);
            if (const unsigned lanes = lanes_moved(statement))
                body.lane_moves += lanes;
            else if (!counts(gimple_get_lhs(statement)))
                continue;
            else if (gimple_store_p(statement))
                body.stores++;
            else if (gimple_assign_load_p(statement))
                body.loads++;
            else if (!gimple_assign_single_p(statement))
                body.operations++;
        }
    }
    free(blocks);
    return body;
}

bool carries_scalar_float(const class loop *vectorised)
{
    for (gphi_iterator at = gsi_start_phis(vectorised->header); !gsi_end_p(at); gsi_next(&at))
        if (SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_phi_result(at.phi()))))
            return true;
    return false;
}

// Two iterations with SSE2 make one with AVX2. GCC counts the jumps back, which are one fewer.
bool is_too_short(class loop *vectorised)
{
    HOST_WIDE_INT repeats = get_estimated_loop_iterations_int(vectorised);
    if (repeats < 0)
        repeats = get_likely_max_loop_iterations_int(vectorised);
    return repeats >= 0 && repeats + 1 < 2 * DISPATCH_LEAST_VECTORS;
}

// When GCC vectorises an outer loop, the loop in it keeps its iterations and works on vectors too.
// So it is enough to look at innermost loops, but a trial of such a loop alone says nothing.
bool is_in_vectorised_loop(class loop *inner)
{
    class loop *const outer = loop_outer(inner);
    return loop_outer(outer) && !outer->inner->next && read_loop_body(outer, is_vector).stores > 0;
}

bool loop_gains(class loop *inner, const scalar_loop &before)
{
    dispatch_loop body = read_loop_body(inner, is_vector);
    if (body.loads + body.stores + body.operations == 0)
        return before.with_avx2 == TRIAL_WIDE;
    if (before.with_avx2 == TRIAL_POOR && !is_in_vectorised_loop(inner))
        return false;
    body.carries_float = carries_scalar_float(inner);
    body.is_short = is_too_short(inner);
    return dispatch_loop_gains(&body);
}

// After if-conversion, a loop that can be vectorised has one block and an empty jump back.
bool deserves_trial(class loop *scalar, const scalar_loop &before)
{
    if (scalar->inner || scalar->num_nodes != 2 || before.has_vectors || before.has_calls ||
        !optimize_loop_nest_for_speed_p(scalar))
        return false;
    dispatch_loop body = read_loop_body(scalar, [](tree value) { return value != NULL_TREE; });
    body.carries_float = carries_scalar_float(scalar);
    return dispatch_loop_gains(&body);
}

} // namespace

void dispatch_gain_read_scalar()
{
    scalar_function = {};
    scalar_loops.truncate(0);
    scalar_loops.safe_grow_cleared(number_of_loops(cfun));
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        read_scalar_block(block);
}

bool dispatch_gain_is_small_enough()
{
    dispatch_gain_read_scalar();
    return scalar_function.instructions <= DISPATCH_MOST_INSTRUCTIONS;
}

void dispatch_gain_try_loops(tree version)
{
    auto_vec<class loop *> fit;
    dispatch_function at_best = scalar_function;
    for (unsigned number = 1; number < scalar_loops.length(); number++) {
        class loop *const scalar = get_loop(cfun, number);
        if (scalar && deserves_trial(scalar, scalar_loops[number])) {
            fit.safe_push(scalar);
            at_best.gaining_work += scalar_loops[number].work;
        }
    }
    if (dispatch_pays(&at_best))
        for (class loop *const scalar : fit)
            scalar_loops[scalar->num].with_avx2 = dispatch_trial_run(scalar, version);
}

bool dispatch_gain_pays()
{
    for (unsigned number = 1; number < scalar_loops.length(); number++) {
        class loop *const vectorised = get_loop(cfun, number);
        if (vectorised && !vectorised->inner && !scalar_loops[number].has_vectors &&
            loop_gains(vectorised, scalar_loops[number]))
            scalar_function.gaining_work += scalar_loops[number].work;
    }
    return dispatch_pays(&scalar_function);
}
