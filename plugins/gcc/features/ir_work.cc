// GCC's own analysis of loops would first reshape them, and reading features must not change the
// code. So counters and bounds are recognised here.
#include "plugins/gcc/features/ir_work.h"

#include "plugins/gcc/symbols.h"

static bool is_invariant(const class loop *inner, tree value)
{
    if (TREE_CODE(value) != SSA_NAME)
        return true;
    basic_block defining_block = gimple_bb(SSA_NAME_DEF_STMT(value));
    return !defining_block || defining_block->loop_father != inner;
}

// If `value` is another value plus a constant, or a conversion of one, returns that other value.
// Otherwise returns `value`.
static tree strip_step(tree value)
{
    const gassign *const step =
        TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
    if (!step)
        return value;
    const tree_code code = gimple_assign_rhs_code(step);
    const bool adds = (code == PLUS_EXPR || code == POINTER_PLUS_EXPR) &&
                      TREE_CODE(gimple_assign_rhs2(step)) == INTEGER_CST;
    return adds || CONVERT_EXPR_CODE_P(code) ? gimple_assign_rhs1(step) : value;
}

static bool is_counter(const class loop *inner, tree value)
{
    value = strip_step(strip_step(value));
    gphi *const phi =
        TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value)) : nullptr;
    for (unsigned i = 0; phi && gimple_bb(phi) == inner->header && i < gimple_phi_num_args(phi);
         i++)
        if (strip_step(strip_step(strip_step(gimple_phi_arg_def(phi, i)))) == value)
            return true;
    return false;
}

static void count_exit(const class loop *inner, const gcond *test, work_counts *block)
{
    tree left = gimple_cond_lhs(test);
    tree right = gimple_cond_rhs(test);
    block->counted_exits = (is_counter(inner, left) && is_invariant(inner, right)) ||
                           (is_counter(inner, right) && is_invariant(inner, left));
    block->short_exits = block->counted_exits && inner->any_upper_bound &&
                         wi::leu_p(inner->nb_iterations_upper_bound, int{WORK_SHORT_BOUND});
}

static void count_statement(gimple *statement, work_counts *block)
{
    if (is_gimple_call(statement) && !gimple_call_internal_p(statement)) {
        tree callee = gimple_call_fndecl(statement);
        const cgraph_node *const node = callee ? cgraph_node::get(callee) : nullptr;
        block->calls += !callee || !is_inexpensive_builtin(callee);
        block->local_calls += node && node->definition;
        if (const char *const name = external_callee_of(as_a<gcall *>(statement)))
            work_count_libc_call(block, name,
                                 gimple_call_num_args(statement) > 2 &&
                                     CONSTANT_CLASS_P(gimple_call_arg(statement, 2)));
    } else if (is_gimple_assign(statement) &&
               (gimple_store_p(statement) || gimple_assign_load_p(statement))) {
        tree type = TREE_TYPE(gimple_assign_lhs(statement));
        block->accesses++;
        block->stores += gimple_store_p(statement);
        block->narrow_accesses += INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 16;
    }
    block->instructions++;
}

static work_counts read_block(basic_block block, const class loop *inner)
{
    work_counts counts = {};
    counts.branches = EDGE_COUNT(block->succs) > 1;
    for (unsigned i = 0; inner && i < EDGE_COUNT(block->succs); i++)
        counts.exits += EDGE_SUCC(block, i)->dest->loop_father != inner;
    for (gphi_iterator at = gsi_start_phis(block);
         inner && block == inner->header && !gsi_end_p(at); gsi_next(&at))
        counts.float_phis += FLOAT_TYPE_P(TREE_TYPE(gimple_phi_result(at.phi())));
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        if (statement_is_instruction(gsi_stmt(at)))
            count_statement(gsi_stmt(at), &counts);
        if (counts.exits > 0 && gimple_code(gsi_stmt(at)) == GIMPLE_COND)
            count_exit(inner, as_a<gcond *>(gsi_stmt(at)), &counts);
    }
    return counts;
}

static double calls_from_callers(const cgraph_node *node)
{
    double calls = 0;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        calls += call->sreal_frequency().to_double();
    return calls;
}

bool statement_is_instruction(const gimple *statement)
{
    return !is_gimple_debug(statement) && !gimple_clobber_p(statement) &&
           gimple_code(statement) != GIMPLE_LABEL && gimple_code(statement) != GIMPLE_PREDICT;
}

void ir_work_read(function *body, features *values)
{
    work total = {};
    auto_vec<work_counts> loops;
    loops.safe_grow_cleared(number_of_loops(body));
    const profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(body)->count;
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        const class loop *const father = loops.is_empty() ? nullptr : block->loop_father;
        const unsigned depth = father ? loop_depth(father) : 0;
        const class loop *const inner = depth > 0 && !father->inner ? father : nullptr;
        const work_counts counts = read_block(block, inner);
        work_add_block(&total, &counts, block->count.to_sreal_scale(entry).to_double(), depth,
                       inner ? &loops[inner->num] : nullptr);
    }
    for (unsigned i = 1; i < loops.length(); i++)
        if (get_loop(body, i))
            work_add_loop(&total, &loops[i]);
    if (const cgraph_node *const node = cgraph_node::get(body->decl)) {
        total.of[IR_CALLS_RECEIVED] = calls_from_callers(node);
        total.of[IR_RUNS_ONCE] = node->frequency <= NODE_FREQUENCY_EXECUTED_ONCE;
        total.of[IR_ADDRESS_TAKEN] = node->address_taken;
    }
    work_finish(&total, values);
}
