#include "plugins/gcc/profile/branches.h"

// clang-format off
#include "fold-const.h"
#include "tree-cfg.h"
// clang-format on

namespace
{

// A name that the compiler made up may hold a number that other edits change.
uint64_t add_declaration(uint64_t hash, tree declaration)
{
    const bool named = DECL_NAME(declaration) && !DECL_ARTIFICIAL(declaration);
    return anchor_add_name(hash, named ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : nullptr);
}

// Describes a value by the names and constants that it is computed from.
// NOLINTNEXTLINE(misc-no-recursion): `depth` limits it
uint64_t add_value(uint64_t hash, tree value, int depth = 4)
{
    if (!value || depth == 0)
        return hash;
    if (TREE_CODE(value) == INTEGER_CST)
        return fingerprint_add(hash, TREE_INT_CST_LOW(value));
    if (TREE_CODE(value) == REAL_CST)
        return fingerprint_add(hash, real_hash(TREE_REAL_CST_PTR(value)));
    if (DECL_P(value))
        return add_declaration(hash, value);
    if (TREE_CODE(value) == COMPONENT_REF)
        return add_declaration(hash, TREE_OPERAND(value, 1));
    if (TREE_CODE(value) != SSA_NAME)
        return EXPR_P(value) && TREE_OPERAND_LENGTH(value) > 0
                   ? add_value(hash, TREE_OPERAND(value, 0), depth - 1)
                   : hash;
    tree name = SSA_NAME_IDENTIFIER(value);
    if (name && !strchr(IDENTIFIER_POINTER(name), '.'))
        return anchor_add_name(hash, IDENTIFIER_POINTER(name));
    const gimple *const definition = SSA_NAME_DEF_STMT(value);
    if (is_gimple_call(definition))
        return add_value(hash, gimple_call_fn(definition), depth - 1);
    if (!is_gimple_assign(definition))
        return hash;
    if (gimple_num_ops(definition) > 2)
        hash = anchor_add_name(hash, get_tree_code_name(gimple_assign_rhs_code(definition)));
    for (unsigned i = 1; i < gimple_num_ops(definition); i++)
        hash = add_value(hash, gimple_op(definition, i), depth - 1);
    return hash;
}

void add_edge(branch_list *list, edge way, uint64_t test, uint64_t outcome)
{
    list->edges.safe_push(way);
    list->anchors.safe_push({anchor_of(test, outcome), false, 0});
}

// A condition and its negation get the same two anchors, so a count stays with what it counted.
void add_condition(const gcond *condition, branch_list *list)
{
    edge holds;
    edge fails;
    extract_true_false_edges_from_block(gimple_bb(condition), &holds, &fails);
    tree_code code = gimple_cond_code(condition);
    if (code == NE_EXPR || code == GE_EXPR || code == GT_EXPR) {
        code = invert_tree_comparison(code, false);
        std::swap(holds, fails);
    }
    uint64_t test = anchor_add_name(1, get_tree_code_name(code));
    test = add_value(fingerprint_add(add_value(test, gimple_cond_lhs(condition)), 1),
                     gimple_cond_rhs(condition));
    add_edge(list, holds, test, 1);
    add_edge(list, fails, test, 2);
}

// An edge goes by the lowest case that takes it.
void add_switch(function *body, gswitch *choice, branch_list *list)
{
    const uint64_t test = add_value(2, gimple_switch_index(choice));
    hash_set<edge> seen;
    for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++) {
        edge way = gimple_switch_edge(body, choice, i);
        if (!seen.add(way))
            add_edge(list, way, test, add_value(1, CASE_LOW(gimple_switch_label(choice, i))));
    }
}

void add_computed_goto(basic_block block, branch_list *list)
{
    edge way;
    edge_iterator at;
    FOR_EACH_EDGE (way, at, block->succs) {
        const glabel *const label = safe_dyn_cast<glabel *>(gsi_stmt(gsi_start_bb(way->dest)));
        add_edge(list, way, 3, add_value(1, label ? gimple_label_label(label) : NULL_TREE));
    }
}

} // namespace

void branches_list(function *body, branch_list *list)
{
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        gimple *const last = gsi_stmt(gsi_last_nondebug_bb(block));
        if (!last || EDGE_COUNT(block->succs) < 2)
            continue;
        if (const gcond *const condition = dyn_cast<gcond *>(last))
            add_condition(condition, list);
        else if (gswitch *const choice = dyn_cast<gswitch *>(last))
            add_switch(body, choice, list);
        else if (gimple_code(last) == GIMPLE_GOTO)
            add_computed_goto(block, list);
    }
}

uint64_t branches_shape(function *body)
{
    auto_vec<unsigned> places;
    places.safe_grow_cleared(last_basic_block_for_fn(body));
    uint64_t shape = 1;
    unsigned count = 0;
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        places[block->index] = ++count;
        shape = fingerprint_add(shape, EDGE_COUNT(block->preds) << 16 | EDGE_COUNT(block->succs));
    }
    branch_list list;
    branches_list(body, &list);
    for (unsigned i = 0; i < list.edges.length(); i++)
        shape = fingerprint_add(fingerprint_add(shape, list.anchors[i].anchor),
                                places[list.edges[i]->dest->index]);
    return shape;
}
