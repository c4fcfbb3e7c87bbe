// The blocks and the variables of plugins/common/code.h.
#include "plugins/gcc/code.h"

namespace
{

struct marked_loop {
    basic_block header;
    bool is_independent;
};

basic_block current_block;
location_t current_location;
vec<marked_loop> marked_loops;

void insert_at_end(basic_block block, gimple *statement)
{
    // The new code runs only where it is right, which GCC's warnings cannot see.
    gimple_set_location(statement, current_location);
    gimple_set_no_warning(statement, true);
    gimple_stmt_iterator last = gsi_last_bb(block);
    if (!gsi_end_p(last) && stmt_ends_bb_p(gsi_stmt(last)))
        gsi_insert_before(&last, statement, GSI_SAME_STMT);
    else
        gsi_insert_after(&last, statement, GSI_NEW_STMT);
}

tree read_at_end(basic_block block, tree variable, tree type)
{
    tree value = make_ssa_name(type);
    insert_at_end(block, gimple_build_assign(value, variable));
    return value;
}

void reroute_use(gimple *user, tree value, tree variable, hash_set<basic_block> &unchanged)
{
    if (gphi *const phi = dyn_cast<gphi *>(user)) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
            basic_block from = gimple_phi_arg_edge(phi, i)->src;
            if (gimple_phi_arg_def(phi, i) == value && !unchanged.contains(from))
                SET_PHI_ARG_DEF(phi, i, read_at_end(from, variable, TREE_TYPE(value)));
        }
        return;
    }
    if (is_gimple_debug(user) || unchanged.contains(gimple_bb(user)))
        return;
    tree copy = make_ssa_name(TREE_TYPE(value));
    gimple_stmt_iterator at = gsi_for_stmt(user);
    gsi_insert_before(&at, gimple_build_assign(copy, variable), GSI_SAME_STMT);
    ssa_op_iter operands;
    use_operand_p use;
    FOR_EACH_SSA_USE_OPERAND(use, user, operands, SSA_OP_USE)
    if (USE_FROM_PTR(use) == value)
        SET_USE(use, copy);
    update_stmt(user);
}

// A new way into a block may go round the value that a debug statement there shows.
void reset_unreached_debug_values()
{
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *const statement = gsi_stmt(at);
            if (!gimple_debug_bind_p(statement))
                continue;
            bool is_reached = true;
            ssa_op_iter operands;
            tree value;
            FOR_EACH_SSA_TREE_OPERAND(value, statement, operands, SSA_OP_USE)
            if (basic_block home = gimple_bb(SSA_NAME_DEF_STMT(value)))
                is_reached &= dominated_by_p(CDI_DOMINATORS, block, home);
            if (!is_reached) {
                gimple_debug_bind_reset_value(statement);
                update_stmt(statement);
            }
        }
    }
}

tree declare_external(tree_code kind, const char *name, tree type)
{
    if (const symtab_node *const known = symtab_node::get_for_asmname(get_identifier(name)))
        return known->decl;
    tree declaration = build_decl(BUILTINS_LOCATION, kind, get_identifier(name), type);
    SET_DECL_ASSEMBLER_NAME(declaration, DECL_NAME(declaration));
    TREE_PUBLIC(declaration) = DECL_EXTERNAL(declaration) = DECL_ARTIFICIAL(declaration) = true;
    DECL_IGNORED_P(declaration) = DECL_VISIBILITY_SPECIFIED(declaration) = true;
    if (kind == FUNCTION_DECL) {
        TREE_READONLY(declaration) = TREE_NOTHROW(declaration) = true;
        cgraph_node::get_create(declaration);
    } else {
        varpool_node::get_create(declaration);
    }
    return declaration;
}

} // namespace

void code_add(gimple *statement)
{
    insert_at_end(current_block, statement);
}

void code_begin(code_statement place)
{
    current_location = gimple_location(statement_of(place));
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
}

void code_end()
{
    calculate_dominance_info(CDI_DOMINATORS);
    if (MAY_HAVE_DEBUG_BIND_STMTS)
        reset_unreached_debug_values();
    fix_loop_structure(nullptr);
    for (const marked_loop &it : marked_loops) {
        class loop *const added = it.header->loop_father;
        added->finite_p = true;
        added->dont_vectorize = !it.is_independent;
        added->unroll = !it.is_independent;
        added->safelen = it.is_independent ? INT_MAX : 0;
    }
    marked_loops.truncate(0);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
}

code_block code_block_make(code_block like)
{
    basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
    block->count = block_of(like)->count;
    add_bb_to_loop(block, block_of(like)->loop_father);
    return to_code<code_block>(block);
}

void code_continue_in(code_block block)
{
    current_block = block_of(block);
}

void code_jump(code_block target)
{
    make_single_succ_edge(current_block, block_of(target), EDGE_FALLTHRU);
}

void code_branch(code_value condition, unsigned percent, code_block if_true, code_block if_false)
{
    tree flag = tree_of(condition);
    const gassign *const test =
        TREE_CODE(flag) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(flag)) : nullptr;
    // GCC counts a loop's iterations only if the comparison is in its branch.
    if (test && TREE_CODE_CLASS(gimple_assign_rhs_code(test)) == tcc_comparison &&
        !gimple_could_trap_p(test))
        code_add(gimple_build_cond(gimple_assign_rhs_code(test),
                                   unshare_expr(gimple_assign_rhs1(test)),
                                   unshare_expr(gimple_assign_rhs2(test)), NULL_TREE, NULL_TREE));
    else
        code_add(gimple_build_cond(NE_EXPR, flag, build_zero_cst(TREE_TYPE(flag)), NULL_TREE,
                                   NULL_TREE));
    const profile_probability taken =
        profile_probability::guessed_always().apply_scale(percent, 100);
    make_edge(current_block, block_of(if_true), EDGE_TRUE_VALUE)->probability = taken;
    make_edge(current_block, block_of(if_false), EDGE_FALSE_VALUE)->probability = taken.invert();
}

void code_take_second_way(code_block block)
{
    gcond *const branch = as_a<gcond *>(gsi_stmt(gsi_last_bb(block_of(block))));
    gimple_cond_make_false(branch);
    update_stmt(branch);
}

code_block code_split_edge(code_block from, code_block to)
{
    return to_code<code_block>(split_edge(find_edge(block_of(from), block_of(to))));
}

code_block code_split_after_phis(code_block block)
{
    edge between = split_block_after_labels(block_of(block));
    basic_block rest = between->dest;
    remove_edge(between);
    return to_code<code_block>(rest);
}

code_parts code_isolate(code_statement statement)
{
    gimple *const alone = statement_of(statement);
    basic_block before = gimple_bb(alone);
    gimple_stmt_iterator previous = gsi_for_stmt(alone);
    gsi_prev(&previous);
    edge in = gsi_end_p(previous) ? split_block_after_labels(before)
                                  : split_block(before, gsi_stmt(previous));
    basic_block own = in->dest;
    remove_edge(in);
    // After a call that may throw, its result gets a block of its own before the join.
    basic_block after =
        stmt_ends_bb_p(alone)
            ? split_edge(single_succ_edge(split_edge(find_fallthru_edge(own->succs))))
            : split_block(own, alone)->dest;
    return {to_code<code_block>(before), to_code<code_block>(own), to_code<code_block>(after)};
}

void code_mark_loop(code_block block, bool is_independent)
{
    marked_loops.safe_push({block_of(block), is_independent});
}

code_variable code_variable_make(code_type type, unsigned lanes)
{
    tree variable =
        create_tmp_reg(lanes > 1 ? build_vector_type(tree_of(type), lanes) : tree_of(type), "mlcc");
    suppress_warning(variable);
    return to_code<code_variable>(variable);
}

code_value code_get(code_variable variable)
{
    return to_code<code_value>(
        read_at_end(current_block, tree_of(variable), TREE_TYPE(tree_of(variable))));
}

void code_set(code_variable variable, code_value value)
{
    code_add(gimple_build_assign(tree_of(variable), unshare_expr(tree_of(value))));
}

code_value code_array_make(code_type element, unsigned count)
{
    tree array = create_tmp_var(build_array_type_nelts(tree_of(element), count), "mlcc");
    suppress_warning(array);
    TREE_ADDRESSABLE(array) = true;
    // A higher alignment, which GCC would choose for vectors, would realign the frame.
    DECL_USER_ALIGN(array) = true;
    return to_code<code_value>(build_fold_addr_expr(array));
}

code_value code_external_byte(const char *name)
{
    return to_code<code_value>(
        build_fold_addr_expr(declare_external(VAR_DECL, name, char_type_node)));
}

code_value code_call_constant(const char *name)
{
    tree callee =
        declare_external(FUNCTION_DECL, name, build_function_type_list(ptr_type_node, NULL_TREE));
    gcall *const call = gimple_build_call(callee, 0);
    gimple_call_set_lhs(call, make_ssa_name(gimple_call_return_type(call)));
    code_add(call);
    return to_code<code_value>(gimple_call_lhs(call));
}

void code_reroute(code_value value, code_variable variable, const code_block *unchanged,
                  size_t count)
{
    tree name = tree_of(value);
    hash_set<basic_block> left_alone;
    for (size_t i = 0; i < count; i++)
        left_alone.add(block_of(unchanged[i]));
    auto_vec<gimple *> users;
    imm_use_iterator uses;
    gimple *user;
    FOR_EACH_IMM_USE_STMT(user, uses, name)
    users.safe_push(user);
    for (gimple *const it : users)
        reroute_use(it, name, tree_of(variable), left_alone);
    gimple *const definition = SSA_NAME_DEF_STMT(name);
    basic_block home = gimple_bb(definition);
    insert_at_end(stmt_ends_bb_p(definition) ? find_fallthru_edge(home->succs)->dest : home,
                  gimple_build_assign(tree_of(variable), name));
}

code_value code_reroute_input(code_value phi, code_block from, code_variable variable)
{
    gphi *const joining = as_a<gphi *>(SSA_NAME_DEF_STMT(tree_of(phi)));
    const unsigned index = find_edge(block_of(from), gimple_bb(joining))->dest_idx;
    tree earlier = gimple_phi_arg_def(joining, index);
    SET_PHI_ARG_DEF(joining, index,
                    read_at_end(block_of(from), tree_of(variable), TREE_TYPE(tree_of(phi))));
    return to_code<code_value>(earlier);
}
