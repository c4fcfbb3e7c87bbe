#include "plugins/gcc/profile/instrumentation.h"

#include "plugins/gcc/code.h"

namespace
{

bool is_counter(tree place)
{
    const_tree array = TREE_CODE(place) == ARRAY_REF ? TREE_OPERAND(place, 0) : NULL_TREE;
    return array && VAR_P(array) && DECL_NAME(array) &&
           startswith(IDENTIFIER_POINTER(DECL_NAME(array)), "__gcov0");
}

bool loads_counter(const gimple *statement)
{
    return gimple_assign_single_p(statement) && is_counter(gimple_assign_rhs1(statement));
}

// The two statements before the store of a plain increment.
bool prepares_increment(const gimple *statement)
{
    return loads_counter(statement) ||
           (is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == PLUS_EXPR &&
            TREE_CODE(gimple_assign_rhs1(statement)) == SSA_NAME &&
            loads_counter(SSA_NAME_DEF_STMT(gimple_assign_rhs1(statement))));
}

bool completes_increment(const gimple *statement)
{
    if (gimple_assign_single_p(statement))
        return is_counter(gimple_assign_lhs(statement));
    const_tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee || !fndecl_built_in_p(callee, BUILT_IN_ATOMIC_FETCH_ADD_8))
        return false;
    tree address = gimple_call_arg(statement, 0);
    return TREE_CODE(address) == ADDR_EXPR && is_counter(TREE_OPERAND(address, 0));
}

// Returns the statement that returns the call's result, if only counters come between the two.
const greturn *return_after(gcall *call, vec<gimple *> *increments)
{
    tree result = gimple_call_lhs(call);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_next(&at);
    for (int left = n_basic_blocks_for_fn(cfun); left > 0; left--) {
        for (; !gsi_end_p(at); gsi_next(&at)) {
            gimple *const it = gsi_stmt(at);
            if (const greturn *const end = dyn_cast<greturn *>(it))
                return !gimple_return_retval(end) || gimple_return_retval(end) == result ? end
                                                                                         : nullptr;
            if (completes_increment(it))
                increments->safe_push(it);
            else if (gimple_assign_ssa_name_copy_p(it) && gimple_assign_rhs1(it) == result)
                result = gimple_assign_lhs(it);
            else if (!prepares_increment(it) && !is_gimple_debug(it) && !gimple_clobber_p(it) &&
                     gimple_code(it) != GIMPLE_LABEL && gimple_code(it) != GIMPLE_PREDICT &&
                     !gimple_nop_p(it))
                return nullptr;
        }
        if (!single_succ_p(gsi_bb(at)) || (single_succ_edge(gsi_bb(at))->flags & EDGE_COMPLEX))
            return nullptr;
        edge next = single_succ_edge(gsi_bb(at));
        for (gphi_iterator phi = gsi_start_phis(next->dest); !gsi_end_p(phi); gsi_next(&phi))
            if (PHI_ARG_DEF_FROM_EDGE(phi.phi(), next) == result)
                result = gimple_phi_result(phi.phi());
        at = gsi_start_bb(next->dest);
    }
    return nullptr;
}

void increment_before(gcall *call, const gimple *increment)
{
    gimple_stmt_iterator at = gsi_for_stmt(call);
    const auto add = [&](gimple *statement) { gsi_insert_before(&at, statement, GSI_SAME_STMT); };
    if (is_gimple_call(increment)) {
        add(gimple_build_call(gimple_call_fndecl(increment), 3,
                              unshare_expr(gimple_call_arg(increment, 0)),
                              gimple_call_arg(increment, 1), gimple_call_arg(increment, 2)));
        return;
    }
    tree counter = gimple_assign_lhs(increment);
    tree before = make_ssa_name(TREE_TYPE(counter));
    tree after = make_ssa_name(TREE_TYPE(counter));
    add(gimple_build_assign(before, unshare_expr(counter)));
    add(gimple_build_assign(after, PLUS_EXPR, before, build_one_cst(TREE_TYPE(counter))));
    add(gimple_build_assign(unshare_expr(counter), after));
}

// Other paths may share the way to the return, so the call gets a return of its own.
bool restore_tail_call(gcall *call)
{
    auto_vec<gimple *> increments;
    const greturn *const end = return_after(call, &increments);
    if (!end || increments.is_empty())
        return false;
    for (const gimple *it : increments)
        increment_before(call, it);
    basic_block block = gimple_bb(call);
    remove_edge(split_block(block, call));
    gimple_stmt_iterator last = gsi_last_bb(block);
    gsi_insert_after(
        &last, gimple_build_return(gimple_return_retval(end) ? gimple_call_lhs(call) : NULL_TREE),
        GSI_NEW_STMT);
    make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    return true;
}

} // namespace

void instrumentation_spare_resolvers()
{
    static const char attribute[] = "no_profile_instrument_function";
    auto_vec<cgraph_node *> pending;
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
    if (node->ifunc_resolver && node->alias && node->analyzed)
        pending.safe_push(node->get_alias_target());
    while (!pending.is_empty()) {
        node = pending.pop()->ultimate_alias_target();
        if (!node->has_gimple_body_p() || lookup_attribute(attribute, DECL_ATTRIBUTES(node->decl)))
            continue;
        DECL_ATTRIBUTES(node->decl) =
            tree_cons(get_identifier(attribute), NULL_TREE, DECL_ATTRIBUTES(node->decl));
        for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
            pending.safe_push(call->callee);
    }
}

bool instrumentation_restore_tail_calls()
{
    auto_vec<gcall *> calls;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_gimple_call(gsi_stmt(at)) && !stmt_ends_bb_p(gsi_stmt(at)) &&
                !gimple_call_internal_p(gsi_stmt(at)) && !completes_increment(gsi_stmt(at)))
                calls.safe_push(as_a<gcall *>(gsi_stmt(at)));
    free_dominance_info(CDI_DOMINATORS);
    bool any = false;
    for (gcall *it : calls)
        any |= restore_tail_call(it);
    if (any)
        mark_virtual_operands_for_renaming(cfun);
    return any;
}
