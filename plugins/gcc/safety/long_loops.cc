#include "plugins/gcc/safety/long_loops.h"

// clang-format off
#include "tree-scalar-evolution.h"
#include "tree-chrec.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-niter.h"
// clang-format on

namespace
{

// Each of GCC's estimates is -1 if it has none.
bool is_long(class loop *loop)
{
    const HOST_WIDE_INT limit = MAX(param_max_completely_peel_times, param_max_peel_times);
    for (const HOST_WIDE_INT iterations :
         {max_loop_iterations_int(loop), likely_max_loop_iterations_int(loop),
          estimated_loop_iterations_int(loop)})
        if (iterations >= 0 && iterations <= limit)
            return false;
    return loop->unroll <= 1;
}

// The vectoriser puts a test of its length before a loop. If that length follows `outer`, the
// result of the test may be known in the first iteration of `outer`, and jump threading would then
// copy that iteration.
bool has_inner_loop_that_follows(class loop *outer)
{
    for (class loop *inner = outer->inner; inner; inner = inner->next) {
        tree length = number_of_latch_executions(inner);
        if (length != chrec_dont_know && chrec_contains_symbols_defined_in_loop(length, outer->num))
            return true;
    }
    return false;
}

// With these, the result varies if either operand does. A product or a mask may be 0 throughout.
bool passes_on_any_operand(tree_code code)
{
    return code == PLUS_EXPR || code == MINUS_EXPR || code == POINTER_PLUS_EXPR ||
           code == BIT_XOR_EXPR || code == COMPLEX_EXPR;
}

// `place` is the innermost loop around the use.
// NOLINTNEXTLINE(misc-no-recursion): `depth` limits it
bool varies(const class loop *place, tree value, int depth)
{
    if (!value || depth == 0)
        return false;
    if (TREE_CODE(value) != SSA_NAME) {
        for (int i = 0; EXPR_P(value) && i < TREE_OPERAND_LENGTH(value); i++)
            if (varies(place, TREE_OPERAND(value, i), depth))
                return true;
        return false;
    }
    const gimple *const definition = SSA_NAME_DEF_STMT(value);
    if (gimple_code(definition) == GIMPLE_PHI) {
        const class loop *const loop = gimple_bb(definition)->loop_father;
        return gimple_bb(definition) == loop->header &&
               (loop == place || flow_loop_nested_p(loop, place));
    }
    if (is_gimple_call(definition))
        return gimple_call_builtin_p(definition, BUILT_IN_NORMAL) &&
               gimple_call_num_args(definition) == 1 &&
               varies(place, gimple_call_arg(definition, 0), depth - 1);
    if (!is_gimple_assign(definition))
        return false;
    const bool any_will_do =
        passes_on_any_operand(gimple_assign_rhs_code(definition)) || FLOAT_TYPE_P(TREE_TYPE(value));
    bool any = false;
    for (unsigned i = 1; i < gimple_num_ops(definition); i++) {
        tree operand = gimple_op(definition, i);
        if (varies(place, operand, depth - 1))
            any = true;
        else if (!any_will_do && !CONSTANT_CLASS_P(operand))
            return false;
    }
    return any && gimple_assign_rhs_code(definition) != COND_EXPR;
}

} // namespace

long_loops::long_loops()
{
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
}

long_loops::~long_loops()
{
    free_numbers_of_iterations_estimates(cfun);
    scev_finalize();
    loop_optimizer_finalize();
}

bool long_loops::vary(const gimple *statement, tree value) const
{
    enum { MOST_OPERATIONS = 10 };
    class loop *const place = gimple_bb(statement)->loop_father;
    for (class loop *loop = place; loop_outer(loop); loop = loop_outer(loop))
        if (!is_long(loop))
            return false;
    return loop_outer(place) && !has_inner_loop_that_follows(place) &&
           varies(place, value, MOST_OPERATIONS);
}

void long_loops::keep_rolled(const gimple *statement) const
{
    for (class loop *loop = gimple_bb(statement)->loop_father; loop_outer(loop);
         loop = loop_outer(loop))
        loop->unroll = 1;
}
