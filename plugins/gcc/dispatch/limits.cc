#include "plugins/gcc/dispatch/limits.h"

#include "plugins/gcc/safety/ordinary.h"

namespace
{

// With AVX, a vector of more than 16 bytes is passed in another way. And GCC would rely on an
// alignment of more than 16 bytes, which a program that uses malloc() may never have had.
// NOLINTNEXTLINE(misc-no-recursion): it follows the nesting of a small type
bool depends_on_avx(const_tree type)
{
    enum { SSE_BYTES = 16, MOST_BYTES_IN_REGISTERS = 64 };
    if (TYPE_ALIGN_UNIT(type) > SSE_BYTES)
        return true;
    const HOST_WIDE_INT bytes = int_size_in_bytes(type);
    if (VECTOR_TYPE_P(type))
        return bytes > SSE_BYTES;
    if (!AGGREGATE_TYPE_P(type) || bytes <= SSE_BYTES || bytes > MOST_BYTES_IN_REGISTERS)
        return false;
    if (TREE_CODE(type) == ARRAY_TYPE)
        return depends_on_avx(TREE_TYPE(type));
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && depends_on_avx(TREE_TYPE(field)))
            return true;
    return false;
}

tree find_avx_operand(tree *operand, int *, void *)
{
    const bool is_value = !TYPE_P(*operand) && TREE_TYPE(*operand);
    return is_value && depends_on_avx(TREE_TYPE(*operand)) ? *operand : NULL_TREE;
}

bool signature_depends_on_avx(tree function)
{
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        if (depends_on_avx(TREE_TYPE(parameter)))
            return true;
    return depends_on_avx(TREE_TYPE(TREE_TYPE(function)));
}

bool call_forbids_version(const gcall *call)
{
    for (const built_in_function looks_at_frame :
         {BUILT_IN_RETURN_ADDRESS, BUILT_IN_FRAME_ADDRESS, BUILT_IN_DWARF_CFA, BUILT_IN_APPLY_ARGS,
          BUILT_IN_APPLY, BUILT_IN_UNWIND_INIT})
        if (gimple_call_builtin_p(call, looks_at_frame))
            return true;
    // An internal function has no type. Its result, if it has one, is judged as an operand.
    if (gimple_call_internal_p(call))
        return false;
    tree callee = gimple_call_fndecl(call);
    // The vectoriser would call another symbol for wider vectors.
    return (callee && lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee))) ||
           depends_on_avx(gimple_call_return_type(call));
}

// Where the order of a sum is free, it follows the width of the vectors. One program would then
// give different results on different machines.
bool may_regroup_floats()
{
    return flag_unsafe_math_optimizations || flag_associative_math || flag_reciprocal_math ||
           flag_finite_math_only || !flag_signed_zeros || cfun->has_simduid_loops;
}

bool statement_forbids_version(gimple *statement)
{
    if (is_gimple_debug(statement))
        return false;
    if (const glabel *const label = dyn_cast<glabel *>(statement))
        return FORCED_LABEL(gimple_label_label(label));
    if (is_gimple_call(statement) && call_forbids_version(as_a<gcall *>(statement)))
        return true;
    tree result = gimple_get_lhs(statement);
    if (result && FLOAT_TYPE_P(TREE_TYPE(result)) && !gimple_assign_single_p(statement) &&
        may_regroup_floats())
        return true;
    walk_stmt_info walk = {};
    return walk_gimple_op(statement, find_avx_operand, &walk) != NULL_TREE;
}

} // namespace

bool dispatch_limits_allow()
{
    tree function = cfun->decl;
    const cgraph_node *const node = cgraph_node::get(function);
    const bool has_own_section = node->get_section() && !node->implicit_section;
    // A frame of variable size cannot be realigned safely; see dispatch_x86_target().
    if (!function_is_ordinary() || cfun->calls_alloca || stdarg_p(TREE_TYPE(function)) ||
        node->simdclone || has_own_section || signature_depends_on_avx(function))
        return false;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (statement_forbids_version(gsi_stmt(at)))
                return false;
    return true;
}
