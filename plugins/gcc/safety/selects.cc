#include "plugins/gcc/safety/selects.h"

// clang-format off
#include "fold-const.h"
#include "gimple-fold.h"
#include "tree-eh.h"
#include "cfghooks.h"
#include "tree-cfg.h"
#include "tree-into-ssa.h"
#include "gimplify.h"
// clang-format on

namespace
{

bool protects_function;

// A branch whose two ways meet again at once. A way has one block, its arm, or none.
struct diamond {
    gcond *condition;
    edge into_join[2];  // if the condition holds, and if not
    gassign *stores[2]; // with which both arms end, to one place; or null

    basic_block head() const
    {
        return gimple_bb(condition);
    }

    basic_block arm(int way) const
    {
        return into_join[way]->src == head() ? nullptr : into_join[way]->src;
    }
};

bool is_arm(basic_block block)
{
    return single_pred_p(block) && single_succ_p(block) && !phi_nodes(block) &&
           !(single_succ_edge(block)->flags & EDGE_COMPLEX);
}

// Each arm may work out the address for itself.
// NOLINTNEXTLINE(misc-no-recursion): `depth` limits it
bool are_same(tree one, tree other, int depth = 8)
{
    if (!one || !other || operand_equal_p(one, other, 0))
        return !one == !other;
    if (depth == 0 || TREE_CODE(one) != TREE_CODE(other) ||
        !types_compatible_p(TREE_TYPE(one), TREE_TYPE(other)))
        return false;
    if (TREE_CODE(one) == SSA_NAME) {
        const gassign *const first = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(one));
        const gassign *const second = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(other));
        return first && second && !gimple_vuse(first) && gimple_num_ops(first) <= 3 &&
               gimple_assign_rhs_code(first) == gimple_assign_rhs_code(second) &&
               are_same(gimple_assign_rhs1(first), gimple_assign_rhs1(second), depth - 1) &&
               are_same(gimple_assign_rhs2(first), gimple_assign_rhs2(second), depth - 1);
    }
    const tree_code code = TREE_CODE(one);
    return (code == MEM_REF || code == ARRAY_REF || code == COMPONENT_REF) &&
           get_alias_set(one) == get_alias_set(other) &&
           are_same(TREE_OPERAND(one, 0), TREE_OPERAND(other, 0), depth - 1) &&
           are_same(TREE_OPERAND(one, 1), TREE_OPERAND(other, 1), depth - 1);
}

bool is_scalar(tree value)
{
    return INTEGRAL_TYPE_P(TREE_TYPE(value)) || POINTER_TYPE_P(TREE_TYPE(value));
}

gassign *last_store_of(basic_block arm)
{
    gassign *const last =
        arm ? safe_dyn_cast<gassign *>(gsi_stmt(gsi_last_nondebug_bb(arm))) : nullptr;
    return last && gimple_store_p(last) && !gimple_has_volatile_ops(last) &&
                   is_scalar(gimple_assign_lhs(last))
               ? last
               : nullptr;
}

bool find_diamond(basic_block head, diamond *found)
{
    found->condition = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(head)));
    if (!found->condition)
        return false;
    edge ways[2];
    extract_true_false_edges_from_block(head, &ways[0], &ways[1]);
    for (int way = 0; way < 2; way++)
        found->into_join[way] =
            is_arm(ways[way]->dest) ? single_succ_edge(ways[way]->dest) : ways[way];
    if (found->into_join[0]->dest != found->into_join[1]->dest)
        return false;
    gassign *const first = last_store_of(found->arm(0));
    gassign *const second = last_store_of(found->arm(1));
    const bool both =
        first && second && are_same(gimple_assign_lhs(first), gimple_assign_lhs(second));
    found->stores[0] = both ? first : nullptr;
    found->stores[1] = both ? second : nullptr;
    return true;
}

// GCC converts no branch that has another comparison in an arm, and a division is slow.
bool may_be_in_arm(tree_code code)
{
    for (const tree_code other :
         {COND_EXPR, MIN_EXPR, MAX_EXPR, ABS_EXPR, ABSU_EXPR, TRUNC_DIV_EXPR, TRUNC_MOD_EXPR})
        if (code == other)
            return false;
    return TREE_CODE_CLASS(code) != tcc_comparison;
}

// The number of statements that would run whichever way is taken, or -1 if one of them must not.
int cost_of_arm(basic_block arm, const gassign *store)
{
    int cost = 0;
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(arm); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
        gimple *const statement = gsi_stmt(at);
        if (statement == store || gimple_code(statement) == GIMPLE_PREDICT)
            continue;
        if (!is_gimple_assign(statement) || gimple_vuse(statement) ||
            gimple_has_side_effects(statement) || gimple_could_trap_p(statement))
            return -1;
        const tree_code code = gimple_assign_rhs_code(statement);
        if (!is_scalar(gimple_assign_lhs(statement)) || !may_be_in_arm(code))
            return -1;
        cost += !CONVERT_EXPR_CODE_P(code) && code != SSA_NAME;
    }
    return cost;
}

bool chooses(const diamond &it, gphi *phi)
{
    return !virtual_operand_p(gimple_phi_result(phi)) &&
           !operand_equal_p(PHI_ARG_DEF_FROM_EDGE(phi, it.into_join[0]),
                            PHI_ARG_DEF_FROM_EDGE(phi, it.into_join[1]), 0);
}

// A value that goes straight into a real branch is no secret, and jump threading gains from
// knowing where it came from.
bool feeds_branch(tree value)
{
    imm_use_iterator at;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, at, value) {
        gimple *const user = USE_STMT(use);
        diamond next;
        if (gimple_code(user) == GIMPLE_SWITCH ||
            (gimple_code(user) == GIMPLE_COND && CONSTANT_CLASS_P(gimple_cond_rhs(user)) &&
             !find_diamond(gimple_bb(user), &next)))
            return true;
    }
    return false;
}

int most_values()
{
#ifdef TARGET_ONE_IF_CONV_INSN
    if (TARGET_ONE_IF_CONV_INSN)
        return 1;
#endif
    return param_max_rtl_if_conversion_insns;
}

// The limits are those under which GCC converts a branch by itself. A conditional move is slower
// than a branch that is well predicted, so higher ones cost time.
bool is_select(const diamond &it)
{
    enum { MOST_STATEMENTS = 4, STATEMENTS_FOR_ADDRESSES = 6 };
    // An address that depends on a secret has already given it away.
    if (POINTER_TYPE_P(TREE_TYPE(gimple_cond_lhs(it.condition))))
        return false;
    int statements = it.stores[0] ? -STATEMENTS_FOR_ADDRESSES : 0;
    for (int way = 0; way < 2; way++) {
        const int cost = it.arm(way) ? cost_of_arm(it.arm(way), it.stores[way]) : 0;
        if (cost < 0)
            return false;
        statements += cost;
    }
    int values = it.stores[0] != nullptr;
    for (gphi_iterator at = gsi_start_phis(it.into_join[0]->dest); !gsi_end_p(at); gsi_next(&at)) {
        if (!chooses(it, at.phi()))
            continue;
        tree result = gimple_phi_result(at.phi());
        if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result) || feeds_branch(result) || !is_scalar(result))
            return false;
        values++;
    }
    return values > 0 && values <= most_values() && statements <= MOST_STATEMENTS;
}

// The statement will also run for values that the program never gave it, so it may overflow.
void add_without_overflow(gassign *statement, gimple_seq *sequence)
{
    tree result = gimple_assign_lhs(statement);
    tree_code code = gimple_assign_rhs_code(statement);
    reset_flow_sensitive_info(result);
    if (!arith_code_with_undefined_signed_overflow(code) ||
        !(POINTER_TYPE_P(TREE_TYPE(result)) || TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(result)))) {
        gimple_seq_add_stmt(sequence, statement);
        return;
    }
    tree type = unsigned_type_for(TREE_TYPE(result));
    tree first = gimple_assign_rhs1(statement);
    tree second = gimple_assign_rhs2(statement);
    first = gimple_convert(sequence, type, first);
    second = second ? gimple_convert(sequence, type, second) : NULL_TREE;
    code = code == POINTER_PLUS_EXPR ? PLUS_EXPR : code;
    delink_stmt_imm_use(statement);
    tree wrapped = make_ssa_name(type);
    gassign *const steps[] = {gimple_build_assign(wrapped, code, first, second),
                              gimple_build_assign(result, NOP_EXPR, wrapped)};
    for (gassign *const step : steps) {
        gimple_set_location(step, gimple_location(statement));
        gimple_seq_add_stmt(sequence, step);
    }
}

void take_statements(basic_block arm, const gassign *store, gimple_seq *sequence)
{
    for (gimple_stmt_iterator at = gsi_start_bb(arm); !gsi_end_p(at) && gsi_stmt(at) != store;) {
        gimple *const statement = gsi_stmt(at);
        gsi_remove(&at, false);
        if (gassign *const assignment = dyn_cast<gassign *>(statement)) {
            add_without_overflow(assignment, sequence);
        } else if (gimple_debug_bind_p(statement)) {
            gimple_debug_bind_reset_value(statement);
            update_stmt(statement);
            gimple_seq_add_stmt(sequence, statement);
        }
    }
}

tree add_select(const diamond &it, tree type, tree if_true, tree if_false, gimple_seq *sequence)
{
    const location_t location = gimple_location(it.condition);
    tree holds = gimple_build(sequence, location, gimple_cond_code(it.condition), boolean_type_node,
                              gimple_cond_lhs(it.condition), gimple_cond_rhs(it.condition));
    return gimple_build(sequence, location, COND_EXPR, type, holds, if_true, if_false);
}

// Replaces the two stores by one that has a select as its value.
void merge_stores(const diamond &it, gimple_seq *sequence)
{
    tree place = gimple_assign_lhs(it.stores[0]);
    tree value = add_select(it, TREE_TYPE(place), gimple_assign_rhs1(it.stores[0]),
                            gimple_assign_rhs1(it.stores[1]), sequence);
    gassign *const merged = gimple_build_assign(unshare_expr(place), value);
    gimple_set_location(merged, gimple_location(it.stores[0]));
    gimple_seq_add_stmt(sequence, merged);
    for (gassign *const store : it.stores) {
        gimple_stmt_iterator at = gsi_for_stmt(store);
        unlink_stmt_vdef(store);
        gsi_remove(&at, true);
        release_defs(store);
    }
    mark_virtual_operands_for_renaming(cfun);
}

// Leaves a branch on a constant, for the clean-up of the control flow to remove.
void convert(const diamond &it)
{
    gimple_seq sequence = nullptr;
    for (int way = 0; way < 2; way++)
        if (it.arm(way))
            take_statements(it.arm(way), it.stores[way], &sequence);
    if (it.stores[0])
        merge_stores(it, &sequence);
    for (gphi_iterator at = gsi_start_phis(it.into_join[0]->dest); !gsi_end_p(at); gsi_next(&at)) {
        gphi *const phi = at.phi();
        if (!chooses(it, phi))
            continue;
        tree value = add_select(it, TREE_TYPE(gimple_phi_result(phi)),
                                PHI_ARG_DEF_FROM_EDGE(phi, it.into_join[0]),
                                PHI_ARG_DEF_FROM_EDGE(phi, it.into_join[1]), &sequence);
        for (edge way : it.into_join)
            SET_PHI_ARG_DEF(phi, way->dest_idx, value);
    }
    gimple_stmt_iterator end = gsi_for_stmt(it.condition);
    gsi_insert_seq_before(&end, sequence, GSI_SAME_STMT);
    gimple_cond_make_true(it.condition);
    update_stmt(it.condition);
}

unsigned convert_selects(function *body)
{
    bool any = false;
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        diamond it;
        if (find_diamond(block, &it) && is_select(it)) {
            convert(it);
            any = true;
        }
    }
    return any ? TODO_cleanup_cfg | TODO_update_ssa_only_virtuals : 0;
}

bool is_conditional_expression(const gimple *statement)
{
    return is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == COND_EXPR;
}

// GCC expands a value with one use in its block as a part of that use.
bool is_part_of_another_select(gimple *statement)
{
    use_operand_p use;
    for (gimple *user;
         is_gimple_assign(statement) && TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME &&
         single_imm_use(gimple_assign_lhs(statement), &use, &user) &&
         gimple_bb(user) == gimple_bb(statement);
         statement = user)
        if (is_conditional_expression(user))
            return true;
    return false;
}

// Of a select within a select, it makes a branch. Unrolling gives whole chains of them.
unsigned separate_selects(function *body)
{
    auto_vec<gimple *> inner;
    basic_block block;
    FOR_EACH_BB_FN (block, body)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_conditional_expression(gsi_stmt(at)) && is_part_of_another_select(gsi_stmt(at)))
                inner.safe_push(gsi_stmt(at));
    while (!inner.is_empty()) {
        gimple *const select = inner.pop();
        split_block(gimple_bb(select), select);
    }
    return 0;
}

class selects_pass : public gimple_opt_pass
{
  public:
    explicit selects_pass(unsigned (*to_do)(function *))
        : gimple_opt_pass({GIMPLE_PASS, "*mlcc_selects", OPTGROUP_NONE, TV_NONE,
                           PROP_cfg | PROP_ssa, 0, 0, 0, 0},
                          g),
          act(to_do)
    {
    }

    bool gate(function *) override
    {
        return protects_function && optimize && flag_if_conversion;
    }

    unsigned execute(function *body) override
    {
        return act(body);
    }

  private:
    unsigned (*const act)(function *);
};

} // namespace

// Other passes simplify arms, so there is a round before each group of passes that copy branches.
void selects_register(const char *plugin_name)
{
    for (const char *const next : {"cunrolli", "fix_loops", "tracer", "optimized"}) {
        register_pass_info place = {new selects_pass(convert_selects), next, 1,
                                    PASS_POS_INSERT_BEFORE};
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    }
    register_pass_info last = {new selects_pass(separate_selects), "optimized", 1,
                               PASS_POS_INSERT_AFTER};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &last);
}

void selects_begin(bool protect)
{
    protects_function = protect;
}
