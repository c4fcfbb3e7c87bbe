// The operations, loads and stores of plugins/common/code.h.
#include "plugins/gcc/code.h"
#include "plugins/gcc/versions.h"

namespace
{

code_value as_value(tree value)
{
    return to_code<code_value>(value);
}

// The original code may have reached a variable without its address.
tree operand_of(code_value value)
{
    tree operand = tree_of(value);
    if (operand && TREE_CODE(operand) == ADDR_EXPR)
        mark_addressable(TREE_OPERAND(operand, 0));
    return unshare_expr(operand);
}

tree converted(tree value, tree type)
{
    if (useless_type_conversion_p(type, TREE_TYPE(value)))
        return value;
    return TREE_CODE(value) == INTEGER_CST ? fold_convert(type, value)
                                           : code_assign(type, NOP_EXPR, value);
}

tree with_lanes(tree type, unsigned lanes)
{
    return lanes > 1 ? build_vector_type(TYPE_MAIN_VARIANT(type), lanes) : type;
}

tree memory_of(gimple *access)
{
    return gimple_store_p(access) ? gimple_assign_lhs(access) : gimple_assign_rhs1(access);
}

tree reference_to(code_value address, tree type, code_statement like)
{
    tree element = VECTOR_TYPE_P(type) ? TREE_TYPE(type) : type;
    tree original = like ? memory_of(statement_of(like)) : NULL_TREE;
    const unsigned alignment =
        like ? MIN(TYPE_ALIGN(element), get_object_alignment(original)) : BITS_PER_UNIT;
    tree alias_type = like ? reference_alias_ptr_type(original) : ptr_type_node;
    tree reference = build2(MEM_REF, build_aligned_type(type, alignment), operand_of(address),
                            build_int_cst(alias_type, 0));
    suppress_warning(reference);
    return reference;
}

// A comparison is a statement of its own, a branch, or up to GCC 12 a part of a select.
tree_code code_of_comparison(const gimple *comparison)
{
    if (gimple_code(comparison) == GIMPLE_COND)
        return gimple_cond_code(comparison);
    const tree_code code = gimple_assign_rhs_code(comparison);
    return code == COND_EXPR ? TREE_CODE(gimple_assign_rhs1(comparison)) : code;
}

tree compared_type(const gimple *comparison)
{
    if (gimple_code(comparison) == GIMPLE_COND)
        return TREE_TYPE(gimple_cond_lhs(comparison));
    tree first = gimple_assign_rhs1(comparison);
    return TREE_TYPE(COMPARISON_CLASS_P(first) ? TREE_OPERAND(first, 0) : first);
}

unsigned element_bits(tree vector_type)
{
    return TYPE_PRECISION(TREE_TYPE(vector_type));
}

bool converts(tree_code code)
{
    return CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == FIX_TRUNC_EXPR;
}

bool shifts(tree_code code)
{
    return code == LSHIFT_EXPR || code == RSHIFT_EXPR;
}

bool can_be_element(tree type)
{
    return (TREE_CODE(type) == INTEGER_TYPE || SCALAR_FLOAT_TYPE_P(type)) &&
           type_has_mode_precision_p(type);
}

// GCC splits a conversion that halves or doubles the width into two that it has.
bool can_convert(tree_code code, tree to, tree from)
{
    tree_code direct;
    const unsigned to_bits = element_bits(to);
    const unsigned from_bits = element_bits(from);
    return (CONVERT_EXPR_CODE_P(code) && (to_bits == from_bits || 2 * to_bits == from_bits)) ||
           supportable_convert_operation(code, to, from, &direct);
}

} // namespace

tree code_assign(tree type, tree_code operation, tree first, tree second, tree third)
{
    tree result = make_ssa_name(type);
    code_add(gimple_build_assign(result, operation, first, second, third));
    return result;
}

tree code_assign(tree type, tree expression)
{
    tree result = make_ssa_name(type);
    code_add(gimple_build_assign(result, expression));
    return result;
}

code_type code_integer_type(unsigned bytes)
{
    return to_code<code_type>(bytes == sizeof(int64_t)
                                  ? sizetype
                                  : build_nonstandard_integer_type(bytes * BITS_PER_UNIT, true));
}

code_type code_pointer_type()
{
    return to_code<code_type>(ptr_type_node);
}

code_value code_number(int64_t number)
{
    return as_value(build_int_cst(sizetype, number));
}

code_value code_compute(code_operator operation, code_value left, code_value right)
{
    static const tree_code codes[] = {PLUS_EXPR,    MULT_EXPR,    TRUNC_DIV_EXPR, RSHIFT_EXPR,
                                      BIT_AND_EXPR, BIT_IOR_EXPR, BIT_XOR_EXPR,   LT_EXPR,
                                      LT_EXPR,      EQ_EXPR};
    if (operation == CODE_OFFSET)
        return as_value(
            code_assign(ptr_type_node, POINTER_PLUS_EXPR, operand_of(left), tree_of(right)));
    tree type = operation == CODE_DIVIDE || operation == CODE_LESS ? ssizetype : sizetype;
    tree first = converted(tree_of(left), type);
    tree second = converted(tree_of(right), type);
    if (operation >= CODE_LESS)
        return as_value(code_assign(boolean_type_node, codes[operation], first, second));
    return as_value(converted(code_assign(type, codes[operation], first, second), sizetype));
}

code_value code_widen(code_value value, bool is_signed)
{
    tree narrow = operand_of(value);
    const unsigned bits = TYPE_PRECISION(TREE_TYPE(narrow));
    if (bits < TYPE_PRECISION(sizetype))
        narrow = converted(narrow, build_nonstandard_integer_type(bits, !is_signed));
    return as_value(converted(narrow, sizetype));
}

code_value code_convert(code_value value, code_type type)
{
    return as_value(converted(operand_of(value), tree_of(type)));
}

code_value code_select(code_value condition, code_value if_true, code_value if_false)
{
    tree type = TREE_TYPE(tree_of(if_true));
    return as_value(code_assign(type, VECTOR_TYPE_P(type) ? VEC_COND_EXPR : COND_EXPR,
                                tree_of(condition), operand_of(if_true), operand_of(if_false)));
}

code_value code_load(code_value address, code_type type, unsigned lanes, code_statement like)
{
    tree loaded = with_lanes(tree_of(type), lanes);
    return as_value(code_assign(loaded, reference_to(address, loaded, like)));
}

void code_store(code_value address, code_value value, code_statement like)
{
    code_add(gimple_build_assign(reference_to(address, TREE_TYPE(tree_of(value)), like),
                                 operand_of(value)));
}

code_value code_repeat(code_statement operation, const code_value *operands, unsigned lanes)
{
    const gimple *const original = statement_of(operation);
    tree type = with_lanes(TREE_TYPE(gimple_assign_lhs(original)), lanes);
    tree_code code = gimple_assign_rhs_code(original);
    tree first = operand_of(operands[0]);
    if (gimple_assign_single_p(original))
        return as_value(first);
    if (lanes == 1 || !converts(code))
        return as_value(code_assign(type, code, first,
                                    lanes > 1 && shifts(code) ? gimple_assign_rhs2(original)
                                                              : operand_of(operands[1])));
    if (CONVERT_EXPR_CODE_P(code) && element_bits(type) == element_bits(TREE_TYPE(first)))
        return as_value(code_assign(type, build1(VIEW_CONVERT_EXPR, type, first)));
    if (supportable_convert_operation(code, type, TREE_TYPE(first), &code))
        return as_value(code_assign(type, code, first));
    gcall *const call = gimple_build_call_internal(IFN_VEC_CONVERT, 1, first);
    gimple_call_set_lhs(call, make_ssa_name(type));
    code_add(call);
    return as_value(gimple_call_lhs(call));
}

code_value code_repeat_comparison(code_statement comparison, code_value left, code_value right)
{
    const gimple *const original = statement_of(comparison);
    tree compared = TREE_TYPE(tree_of(left));
    const bool has_own_type =
        is_gimple_assign(original) && gimple_assign_rhs_code(original) != COND_EXPR;
    tree type = VECTOR_TYPE_P(compared) ? truth_type_for(compared)
                : has_own_type          ? TREE_TYPE(gimple_assign_lhs(original))
                                        : boolean_type_node;
    return as_value(
        code_assign(type, code_of_comparison(original), operand_of(left), operand_of(right)));
}

bool code_has_vector_form(code_statement operation, unsigned lanes)
{
    const gimple *const original = statement_of(operation);
    tree result = TREE_TYPE(gimple_assign_lhs(original));
    tree first = TREE_TYPE(gimple_assign_rhs1(original));
    if (!can_be_element(result) || !can_be_element(first))
        return false;
    tree type = with_lanes(result, lanes);
    const tree_code code = gimple_assign_rhs_code(original);
    if (!VECTOR_MODE_P(TYPE_MODE(type)) || !VECTOR_MODE_P(TYPE_MODE(with_lanes(first, lanes))) ||
        (shifts(code) && TREE_CODE(gimple_assign_rhs2(original)) != INTEGER_CST))
        return false;
    if (gimple_assign_single_p(original))
        return true;
    if (converts(code))
        return can_convert(code, type, with_lanes(first, lanes));
    if (code == LROTATE_EXPR || code == RROTATE_EXPR || TYPE_MODE(result) != TYPE_MODE(first))
        return false;
    return target_supports_op_p(type, code, shifts(code) ? optab_scalar : optab_default);
}

bool code_has_vector_select(code_statement comparison, code_type selected, unsigned lanes)
{
    tree compared = compared_type(statement_of(comparison));
    if (!can_be_element(compared) || !can_be_element(tree_of(selected)))
        return false;
    tree operands = with_lanes(compared, lanes);
    return VECTOR_MODE_P(TYPE_MODE(operands)) &&
           expand_vec_cmp_expr_p(operands, truth_type_for(operands),
                                 code_of_comparison(statement_of(comparison)));
}

code_value code_vector(const code_value *elements, unsigned lanes)
{
    tree type = with_lanes(TREE_TYPE(tree_of(elements[0])), lanes);
    vec<constructor_elt, va_gc> *parts = nullptr;
    bool is_constant = true;
    for (unsigned i = 0; i < lanes; i++) {
        CONSTRUCTOR_APPEND_ELT(parts, NULL_TREE, tree_of(elements[i]));
        is_constant &= CONSTANT_CLASS_P(tree_of(elements[i]));
    }
    return as_value(code_assign(type, is_constant ? build_vector_from_ctor(type, parts)
                                                  : build_constructor(type, parts)));
}

code_value code_element(code_value vector, unsigned lane)
{
    tree type = TREE_TYPE(TREE_TYPE(tree_of(vector)));
    return as_value(code_assign(type, build3(BIT_FIELD_REF, type, tree_of(vector), TYPE_SIZE(type),
                                             bitsize_int(lane * tree_to_uhwi(TYPE_SIZE(type))))));
}

code_value code_reverse(code_value vector)
{
    tree type = TREE_TYPE(tree_of(vector));
    const unsigned lanes = TYPE_VECTOR_SUBPARTS(type).to_constant();
    tree index = build_nonstandard_integer_type(element_bits(type), true);
    vec<constructor_elt, va_gc> *order = nullptr;
    for (unsigned i = lanes; i-- > 0;)
        CONSTRUCTOR_APPEND_ELT(order, NULL_TREE, build_int_cst(index, i));
    return as_value(code_assign(type, VEC_PERM_EXPR, tree_of(vector), tree_of(vector),
                                build_vector_from_ctor(build_vector_type(index, lanes), order)));
}
