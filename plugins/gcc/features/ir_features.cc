#include "plugins/gcc/features/ir_features.h"

#include "plugins/gcc/features/ir_work.h"

namespace
{

struct counter {
    uint32_t *count;
    hash_set<tree> variables;
};

// `variable` is a declaration, or a temporary that has none.
void count_variable(counter *state, tree variable)
{
    const bool global = VAR_P(variable) && is_global_var(variable);
    state->count[global ? IR_GLOBAL_REFERENCES : IR_LOCAL_REFERENCES]++;
    if (state->variables.add(variable))
        return;
    state->count[global ? IR_GLOBAL_VARIABLES : IR_LOCAL_VARIABLES]++;
    state->count[global ? IR_GLOBAL_POINTERS : IR_LOCAL_POINTERS] +=
        POINTER_TYPE_P(TREE_TYPE(variable));
}

tree count_operand(tree *operand, int *, void *data)
{
    counter *const state = static_cast<counter *>(data);
    uint32_t *const count = state->count;
    tree node = *operand;
    switch (TREE_CODE(node)) {
    case INTEGER_CST:
        // The offset inside a memory reference has a pointer type, and is no constant of the
        // program.
        if (!POINTER_TYPE_P(TREE_TYPE(node))) {
            count[IR_CONSTANTS_ZERO] += integer_zerop(node);
            count[IR_CONSTANTS_ONE] += integer_onep(node);
            count[IR_CONSTANTS_32_BIT] += TYPE_PRECISION(TREE_TYPE(node)) == 32;
            count[IR_CONSTANTS_64_BIT] += TYPE_PRECISION(TREE_TYPE(node)) == 64;
        }
        break;
    case MEM_REF:
    case TARGET_MEM_REF:
        count[IR_INDIRECT_REFERENCES] += TREE_CODE(TREE_OPERAND(node, 0)) == SSA_NAME;
        break;
    case ADDR_EXPR:
        if (TREE_CODE(TREE_OPERAND(node, 0)) == FUNCTION_DECL)
            count[IR_FUNCTION_ADDRESSES]++;
        else if (!CONSTANT_CLASS_P(TREE_OPERAND(node, 0)))
            count[IR_VARIABLE_ADDRESSES]++;
        break;
    case SSA_NAME:
        count_variable(state, SSA_NAME_VAR(node) ? SSA_NAME_VAR(node) : node);
        break;
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
        count_variable(state, node);
        break;
    default:
        break;
    }
    return NULL_TREE;
}

void count_assignment(uint32_t *count, const gassign *assignment)
{
    const tree_code code = gimple_assign_rhs_code(assignment);
    tree type = TREE_TYPE(gimple_assign_rhs1(assignment));
    count[IR_ASSIGNMENTS]++;
    count[IR_CONSTANT_ASSIGNMENTS] += code == INTEGER_CST;
    count[IR_POINTER_ARITHMETIC] += code == POINTER_PLUS_EXPR || code == POINTER_DIFF_EXPR;
    count[IR_UNARY_OPERATIONS] += get_gimple_rhs_class(code) == GIMPLE_UNARY_RHS;
    if (get_gimple_rhs_class(code) != GIMPLE_BINARY_RHS)
        return;
    count[IR_INTEGER_OPERATIONS] += ANY_INTEGRAL_TYPE_P(type);
    count[IR_FLOAT_OPERATIONS] += FLOAT_TYPE_P(type);
    count[IR_CONSTANT_OPERATIONS] += TREE_CODE(gimple_assign_rhs1(assignment)) == INTEGER_CST ||
                                     TREE_CODE(gimple_assign_rhs2(assignment)) == INTEGER_CST;
}

void count_call(uint32_t *count, const gcall *call)
{
    if (gimple_call_internal_p(call))
        return;
    count[gimple_call_fndecl(call) ? IR_DIRECT_CALLS : IR_INDIRECT_CALLS]++;
    bool pointers = false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        pointers |= POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)));
    count[IR_CALLS_WITH_POINTERS] += pointers;
    count[IR_CALLS_WITH_MANY_ARGUMENTS] += gimple_call_num_args(call) > 4;
    count[IR_CALLS_RETURNING_POINTER] += POINTER_TYPE_P(gimple_call_return_type(call));
    count[IR_CALLS_RETURNING_INTEGER] += INTEGRAL_TYPE_P(gimple_call_return_type(call));
}

// Returns whether the statement is an instruction.
bool count_statement(counter *state, gimple *statement)
{
    if (!statement_is_instruction(statement))
        return false;
    const gcall *const call = dyn_cast<gcall *>(statement);
    if (call)
        count_call(state->count, call);
    else if (const gassign *const assignment = dyn_cast<gassign *>(statement))
        count_assignment(state->count, assignment);
    state->count[IR_CONDITIONAL_BRANCHES] += gimple_code(statement) == GIMPLE_COND;
    state->count[IR_SWITCHES] += gimple_code(statement) == GIMPLE_SWITCH;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree operand = gimple_op(statement, i);
        const bool direct_callee =
            call && operand == gimple_call_fn(call) && gimple_call_fndecl(call);
        if (operand && !direct_callee)
            walk_tree(&operand, count_operand, state, nullptr);
    }
    return true;
}

void count_edges(uint32_t *count, function *body, basic_block block)
{
    const unsigned out = EDGE_COUNT(block->succs);
    edge link;
    edge_iterator position;
    FOR_EACH_EDGE (link, position, block->succs) {
        count[IR_CRITICAL_EDGES] += EDGE_CRITICAL_P(link);
        count[IR_ABNORMAL_EDGES] += (link->flags & EDGE_ABNORMAL) != 0;
        // GIMPLE has no statement for a plain goto: it is a lone edge that skips the next block.
        count[IR_UNCONDITIONAL_BRANCHES] +=
            out == 1 && link->dest != block->next_bb && link->dest != EXIT_BLOCK_PTR_FOR_FN(body);
    }
}

void count_phis(basic_block block, block_shape *shape)
{
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
        if (!virtual_operand_p(gimple_phi_result(at.phi()))) {
            shape->phis++;
            shape->phi_arguments += gimple_phi_num_args(at.phi());
        }
    }
}

} // namespace

void ir_features_read(function *body, features *values)
{
    counter state;
    state.count = values->of;
    block_shape total = {};
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        block_shape shape = {EDGE_COUNT(block->preds), EDGE_COUNT(block->succs), 0, 0, 0};
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            shape.instructions += count_statement(&state, gsi_stmt(at));
        count_edges(values->of, body, block);
        count_phis(block, &shape);
        block_count(&shape, &total, values);
    }
    blocks_finish(&total, values);
    ir_work_read(body, values);
}
