// The vectoriser changes a loop in place, and gives new numbers to the copies that it makes for the
// last iterations and for overlapping arrays. So a loop's number joins its two forms.
#include "integration/plugins/gcc/dispatch_gain.h"

#include "integration/plugins/gcc/ir_work.h"

namespace
{

struct scalar_loop {
    double work;
    bool has_vectors; // the source has its own, which AVX2 does not widen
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
    unsigned cost = 0;
    bool has_vectors = false;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        if (!statement_is_instruction(gsi_stmt(at)))
            continue;
        scalar_function.instructions++;
        cost += is_real_call(gsi_stmt(at)) ? DISPATCH_CALL_WORK : 1;
        has_vectors |= is_vector(gimple_get_lhs(gsi_stmt(at)));
    }
    const double work =
        cost * block->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count).to_double();
    scalar_function.work += work;
    scalar_loops[block->loop_father->num].work += work;
    scalar_loops[block->loop_father->num].has_vectors |= has_vectors;
}

void count_vector_statement(gimple *statement, dispatch_loop *body)
{
    tree result = gimple_get_lhs(statement);
    if (!result)
        return;
    const tree_code code =
        is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : CALL_EXPR;
    const bool stores = gimple_store_p(statement);
    const bool loads = gimple_assign_load_p(statement);
    if (code == BIT_FIELD_REF || code == CONSTRUCTOR || ((loads || stores) && !is_vector(result)))
        body->lane_moves++;
    else if (loads || stores)
        (stores ? body->stores : body->loads)++;
    else if (is_vector(result) && code != SSA_NAME && code != VIEW_CONVERT_EXPR)
        body->operations++;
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
// So it is enough to look at innermost loops.
bool loop_gains(class loop *vectorised)
{
    dispatch_loop body = {};
    basic_block *const blocks = get_loop_body(vectorised);
    for (unsigned i = 0; i < vectorised->num_nodes; i++)
        for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at))
            count_vector_statement(gsi_stmt(at), &body);
    free(blocks);
    body.carries_float = carries_scalar_float(vectorised);
    body.is_short = is_too_short(vectorised);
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

bool dispatch_gain_pays()
{
    for (unsigned number = 1; number < scalar_loops.length(); number++) {
        class loop *const vectorised = get_loop(cfun, number);
        if (vectorised && !vectorised->inner && !scalar_loops[number].has_vectors &&
            loop_gains(vectorised))
            scalar_function.gaining_work += scalar_loops[number].work;
    }
    return dispatch_pays(&scalar_function);
}
