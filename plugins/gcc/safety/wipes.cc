#include "plugins/gcc/safety/wipes.h"

// clang-format off
#include "fold-const.h"
#include "cfganal.h"
#include "tree-cfg.h"
#include "tree-dfa.h"
#include "tree-into-ssa.h"
#include "tree-ssa-loop-ivopts.h"
// clang-format on

namespace
{

// The pointer or the variable from which an address is computed, or null.
tree root_of_address(tree address)
{
    enum { MOST_STEPS = 32 };
    for (int step = 0; step < MOST_STEPS; step++) {
        if (TREE_CODE(address) == ADDR_EXPR) {
            tree base = get_base_address(TREE_OPERAND(address, 0));
            if (!base || TREE_CODE(base) != MEM_REF)
                return base && DECL_P(base) && !is_global_var(base) ? base : NULL_TREE;
            address = TREE_OPERAND(base, 0);
            continue;
        }
        if (TREE_CODE(address) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(address)))
            return NULL_TREE;
        gimple *const definition = SSA_NAME_DEF_STMT(address);
        basic_block block = gimple_bb(definition);
        if (is_gimple_assign(definition) && !gimple_vuse(definition) &&
            POINTER_TYPE_P(TREE_TYPE(gimple_assign_rhs1(definition))))
            address = gimple_assign_rhs1(definition);
        else if (gimple_code(definition) == GIMPLE_PHI && EDGE_COUNT(block->preds) == 2 &&
                 (EDGE_PRED(block, 0)->flags ^ EDGE_PRED(block, 1)->flags) & EDGE_DFS_BACK)
            address = PHI_ARG_DEF(definition, EDGE_PRED(block, 0)->flags & EDGE_DFS_BACK ? 1 : 0);
        else
            return address;
    }
    return NULL_TREE;
}

// The same for a statement's operand, if that is in memory.
tree root_of_reference(tree reference)
{
    tree base =
        is_gimple_val(reference) && !DECL_P(reference) ? NULL_TREE : get_base_address(reference);
    if (base && TREE_CODE(base) == MEM_REF)
        return root_of_address(TREE_OPERAND(base, 0));
    return base && DECL_P(base) && !is_global_var(base) ? base : NULL_TREE;
}

struct zeroing {
    gimple *statement;
    tree root; // null if the statement is no zeroing
    unsigned HOST_WIDE_INT bytes;
    bool walks; // it is a store in a loop, to another place each time
};

unsigned HOST_WIDE_INT bytes_or_enough(tree size)
{
    return size && tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : +LEAST_WIPED_BYTES;
}

zeroing zeroing_by(gimple *statement)
{
    if ((gimple_call_builtin_p(statement, BUILT_IN_MEMSET) ||
         gimple_call_builtin_p(statement, BUILT_IN_MEMSET_CHK)) &&
        TREE_CODE(gimple_call_arg(statement, 1)) == INTEGER_CST)
        return {statement, root_of_address(gimple_call_arg(statement, 0)),
                bytes_or_enough(gimple_call_arg(statement, 2)), false};
    if (!gimple_assign_single_p(statement) || !gimple_store_p(statement) ||
        gimple_clobber_p(statement) || gimple_has_volatile_ops(statement))
        return {};
    tree target = gimple_assign_lhs(statement);
    if (!initializer_zerop(gimple_assign_rhs1(statement)) || POINTER_TYPE_P(TREE_TYPE(target)) ||
        FLOAT_TYPE_P(TREE_TYPE(target)))
        return {};
    tree root = root_of_reference(target);
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(target, &offset);
    const bool walks = bb_loop_depth(gimple_bb(statement)) > 0 &&
                       (!base || (TREE_CODE(base) == MEM_REF && TREE_OPERAND(base, 0) != root));
    return {statement, root, bytes_or_enough(walks ? NULL_TREE : TYPE_SIZE_UNIT(TREE_TYPE(target))),
            walks};
}

// Whether the statement loads from the memory, or stores anything but zeros in it.
bool accesses(gimple *statement, tree root)
{
    return gimple_assign_single_p(statement) && gimple_vuse(statement) &&
           !gimple_clobber_p(statement) && !zeroing_by(statement).root &&
           (root_of_reference(gimple_assign_lhs(statement)) == root ||
            root_of_reference(gimple_assign_rhs1(statement)) == root);
}

// Whether it loads from the memory, or passes its address to a call.
bool uses(gimple *statement, tree root)
{
    for (unsigned i = 0; is_gimple_call(statement) && i < gimple_call_num_args(statement); i++)
        if (root_of_address(gimple_call_arg(statement, i)) == root)
            return !zeroing_by(statement).root;
    return gimple_assign_load_p(statement) &&
           root_of_reference(gimple_assign_rhs1(statement)) == root;
}

// Whether any statement before or after `from` passes the test, without going round a loop.
template <typename Test> bool any_statement(gimple *from, bool after, Test test)
{
    auto_bitmap seen;
    auto_vec<basic_block> pending;
    gimple_stmt_iterator at = gsi_for_stmt(from);
    for (basic_block block = gimple_bb(from);;
         block = pending.pop(), at = after ? gsi_start_bb(block) : gsi_last_bb(block)) {
        for (; !gsi_end_p(at); after ? gsi_next(&at) : gsi_prev(&at))
            if (test(gsi_stmt(at)))
                return true;
        for (edge way : after ? block->succs : block->preds) {
            basic_block next = after ? way->dest : way->src;
            // What a loop does, it has done before the code that follows it.
            if (!(after && way->flags & EDGE_DFS_BACK) && bitmap_set_bit(seen, next->index))
                pending.safe_push(next);
        }
        if (pending.is_empty())
            return false;
    }
}

// Zeros in memory that the function has only just got, and has not used, are its first value.
bool is_new(tree root)
{
    return DECL_P(root) ? TREE_CODE(root) != PARM_DECL : is_gimple_call(SSA_NAME_DEF_STMT(root));
}

bool is_wipe(const zeroing &it)
{
    const auto is_access = [&](gimple *other) { return accesses(other, it.root); };
    const auto is_use = [&](gimple *other) { return uses(other, it.root); };
    return (DECL_P(it.root) || !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(it.root)) &&
           !stmt_ends_bb_p(it.statement) && !any_statement(it.statement, true, is_access) &&
           (!is_new(it.root) || any_statement(it.statement, false, is_use));
}

gasm *barrier_for(tree root)
{
    if (DECL_P(root))
        mark_addressable(root);
    vec<tree, va_gc> *inputs = nullptr;
    vec<tree, va_gc> *clobbers = nullptr;
    vec_safe_push(inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(2, "r")),
                                          DECL_P(root) ? build_fold_addr_expr(root) : root));
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
    gasm *const barrier = gimple_build_asm_vec("", inputs, nullptr, clobbers, nullptr);
    gimple_asm_set_volatile(barrier, true);
    gimple_set_location(barrier, BUILTINS_LOCATION);
    return barrier;
}

// A barrier inside the loop that does the wipe would keep it from being vectorised.
void add_barrier(const zeroing &wipe)
{
    class loop *const around = gimple_bb(wipe.statement)->loop_father;
    if (wipe.walks && (DECL_P(wipe.root) || expr_invariant_in_loop_p(around, wipe.root))) {
        for (edge exit : get_loop_exit_edges(around))
            if (!(exit->flags & EDGE_COMPLEX))
                gsi_insert_on_edge(exit, barrier_for(wipe.root));
    } else {
        gimple_stmt_iterator at = gsi_for_stmt(wipe.statement);
        gsi_insert_after(&at, barrier_for(wipe.root), GSI_SAME_STMT);
    }
}

// Adds up each block's zeroings by their root. The last of them stands for all.
void find_zeroings(vec<zeroing> *found)
{
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        const unsigned first = found->length();
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            const zeroing next = zeroing_by(gsi_stmt(at));
            if (!next.root)
                continue;
            unsigned i = first;
            while (i < found->length() && (*found)[i].root != next.root)
                i++;
            if (i == found->length())
                found->safe_push(next);
            else
                (*found)[i] = {next.statement, next.root, (*found)[i].bytes + next.bytes,
                               (*found)[i].walks || next.walks};
        }
    }
}

} // namespace

void wipes_add_barriers()
{
    if (DECL_CXX_CONSTRUCTOR_P(cfun->decl))
        return;
    mark_dfs_back_edges();
    auto_vec<zeroing> zeroings;
    auto_vec<zeroing> wipes;
    find_zeroings(&zeroings);
    for (const zeroing &it : zeroings)
        if (it.bytes >= LEAST_WIPED_BYTES && is_wipe(it))
            wipes.safe_push(it);
    if (wipes.is_empty())
        return;
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    for (const zeroing &it : wipes)
        add_barrier(it);
    loop_optimizer_finalize();
    gsi_commit_edge_inserts();
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
    free_dominance_info(CDI_DOMINATORS);
}

bool wipes_is_barrier(const gimple *statement)
{
    return gimple_code(statement) == GIMPLE_ASM &&
           LOCATION_LOCUS(gimple_location(statement)) == BUILTINS_LOCATION;
}
