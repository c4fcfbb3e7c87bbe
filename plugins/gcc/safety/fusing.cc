#include "plugins/gcc/safety/fusing.h"

#include "plugins/gcc/safety/constants.h"

namespace
{

// Whether an expression is computed from a variable that `loop` steps.
// NOLINTNEXTLINE(misc-no-recursion): `depth` limits it
bool varies_in(const class loop *loop, tree expression, int depth = 8)
{
    if (!expression || depth == 0)
        return false;
    if (TREE_CODE(expression) != SSA_NAME) {
        for (int i = 0; EXPR_P(expression) && i < TREE_OPERAND_LENGTH(expression); i++)
            if (varies_in(loop, TREE_OPERAND(expression, i), depth))
                return true;
        return false;
    }
    const gimple *const definition = SSA_NAME_DEF_STMT(expression);
    if (gimple_code(definition) == GIMPLE_PHI)
        return gimple_bb(definition) == loop->header;
    for (unsigned i = 1; is_gimple_assign(definition) && i < gimple_num_ops(definition); i++)
        if (varies_in(loop, gimple_op(definition, i), depth - 1))
            return true;
    return false;
}

// Whether the value is loaded in `block`, from another address in each iteration.
bool is_element(basic_block block, tree value)
{
    const gimple *const load = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
    return load && gimple_bb(load) == block && gimple_assign_load_p(load) &&
           varies_in(block->loop_father, gimple_assign_rhs1(load));
}

// The factor of a product that is a literal or a parameter, or null.
tree fixed_factor(const gassign *product)
{
    for (unsigned i = 1; i <= 2; i++) {
        tree factor = gimple_op(product, i);
        if (TREE_CODE(factor) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(factor))
            return factor;
    }
    return NULL_TREE;
}

// The vectoriser leaves a loop's last iterations as straight-line code. A product there is no
// longer fused if a later pass separates it from its addition: by folding it to a constant, by
// moving it out of an enclosing loop, or by reusing it for another product with the same value.
bool may_leave_its_addition(const gassign *product, const vec<gassign *> &products,
                            possible_constants *constants)
{
    tree left = gimple_assign_rhs1(product);
    tree right = gimple_assign_rhs2(product);
    if (constants->contains(left) && constants->contains(right))
        return true;
    const class loop *const enclosing = loop_outer(gimple_bb(product)->loop_father);
    if (enclosing && loop_outer(enclosing) && !varies_in(enclosing, left) &&
        !varies_in(enclosing, right))
        return true;
    for (const gassign *const other : products)
        if (other != product && (!fixed_factor(product) || !fixed_factor(other) ||
                                 operand_equal_p(fixed_factor(product), fixed_factor(other), 0)))
            return true;
    return false;
}

} // namespace

bool fusing_is_elementwise(const gassign *product)
{
    basic_block block = gimple_bb(product);
    tree result = gimple_assign_lhs(product);
    use_operand_p use;
    gimple *sum;
    if (!block->loop_father || block->loop_father->inner || block->loop_father->num_nodes > 2 ||
        TREE_CODE(result) != SSA_NAME || !single_imm_use(result, &use, &sum) ||
        gimple_bb(sum) != block || !is_gimple_assign(sum) ||
        gimple_assign_rhs_code(sum) != PLUS_EXPR)
        return false;
    tree addend = gimple_op(sum, gimple_assign_rhs1(sum) == result ? 2 : 1);
    return (is_element(block, gimple_assign_rhs1(product)) ||
            is_element(block, gimple_assign_rhs2(product))) &&
           (TREE_CODE(addend) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(addend) ||
            is_element(block, addend));
}

bool fusing_survives_vectorising(const vec<gassign *> &products, const vec<function *> &bodies)
{
    possible_constants constants(bodies, REACH_FUNCTION);
    for (const gassign *const product : products)
        if (may_leave_its_addition(product, products, &constants))
            return false;
    return true;
}
