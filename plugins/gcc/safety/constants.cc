// The set starts empty and grows until nothing is added. The order of statements is ignored. A
// store reaches a load only if the compiler could prove that both have the same address, so they
// must be based on the same object or pointer.
#include "plugins/gcc/safety/constants.h"

static bool is_float(tree value)
{
    return FLOAT_TYPE_P(TREE_TYPE(value));
}

bool possible_constants::is_called_here(tree function) const
{
    const cgraph_node *const node = reach == REACH_UNIT ? cgraph_node::get(function) : nullptr;
    return node && (node->callers || node->address_taken || DECL_VIRTUAL_P(function) ||
                    const_cast<cgraph_node *>(node)->has_aliases_p());
}

// Before inlining, GCC has yet to find the static variables that are never written.
bool possible_constants::is_table(tree object) const
{
    if (TREE_CODE(object) == CONST_DECL)
        return true;
    return VAR_P(object) && is_global_var(object) &&
           (TREE_READONLY(object) || (reach == REACH_UNIT && !TREE_PUBLIC(object)));
}

// The variable, parameter or call result that a pointer is derived from. Returns null if there may
// be several, and void_node for a cycle, which adds none.
// NOLINTNEXTLINE(misc-no-recursion): `seen` lets each SSA name be visited only once
tree possible_constants::object_at(tree pointer, hash_set<tree> *seen) const
{
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        tree base = get_base_address(TREE_OPERAND(pointer, 0));
        return TREE_CODE(base) == MEM_REF ? object_at(TREE_OPERAND(base, 0), seen) : base;
    }
    if (TREE_CODE(pointer) != SSA_NAME)
        return NULL_TREE;
    if (seen->add(pointer))
        return void_node;
    if (SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        tree parameter = SSA_NAME_VAR(pointer);
        return parameter && !is_called_here(DECL_CONTEXT(parameter)) ? pointer : NULL_TREE;
    }
    gimple *const definition = SSA_NAME_DEF_STMT(pointer);
    if (const gphi *const phi = dyn_cast<gphi *>(definition)) {
        tree common = void_node;
        for (unsigned i = 0; common && i < gimple_phi_num_args(phi); i++) {
            tree object = object_at(gimple_phi_arg_def(phi, i), seen);
            if (object != void_node)
                common = common == void_node || common == object ? object : NULL_TREE;
        }
        return common;
    }
    if (const gcall *const call = dyn_cast<gcall *>(definition))
        return gimple_call_flags(call) & ECF_MALLOC ? pointer : NULL_TREE;
    if (!is_gimple_assign(definition))
        return NULL_TREE;
    const tree_code code = gimple_assign_rhs_code(definition);
    const bool derived = code == POINTER_PLUS_EXPR || code == ADDR_EXPR || code == SSA_NAME;
    return derived ? object_at(gimple_assign_rhs1(definition), seen) : NULL_TREE;
}

tree possible_constants::object_of(tree reference) const
{
    hash_set<tree> seen;
    tree base = get_base_address(reference);
    return base && TREE_CODE(base) == MEM_REF ? object_at(TREE_OPERAND(base, 0), &seen) : base;
}

bool possible_constants::load_is_constant(tree reference)
{
    tree object = object_of(reference);
    if (object ? CONSTANT_CLASS_P(object) || is_table(object) || values.contains(object)
               : table_escapes)
        return true;
    const alias_set_type type = get_alias_set(reference);
    for (const constant_store &it : stores)
        if ((!object || !it.object || it.object == object) && alias_sets_conflict_p(it.type, type))
            return true;
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): only as deep as the value's type nests
bool possible_constants::contains(tree value)
{
    if (everything || CONSTANT_CLASS_P(value) ||
        (!is_float(value) && !AGGREGATE_TYPE_P(TREE_TYPE(value))))
        return true;
    if (TREE_CODE(value) == SSA_NAME)
        return values.contains(
            SSA_NAME_IS_DEFAULT_DEF(value) && SSA_NAME_VAR(value) ? SSA_NAME_VAR(value) : value);
    if (TREE_CODE(value) == CONSTRUCTOR) {
        for (unsigned i = 0; i < CONSTRUCTOR_NELTS(value); i++)
            if (contains(CONSTRUCTOR_ELT(value, i)->value))
                return true;
        return CONSTRUCTOR_NELTS(value) == 0;
    }
    // Part of a value in a register, such as the real part of a complex number.
    tree base = get_base_address(value);
    return base && TREE_CODE(base) == SSA_NAME ? contains(base) : load_is_constant(value);
}

// The result of arithmetic can be a constant only if all operands can. For anything else one
// operand is enough, because the operation may select it or keep it as a separate part.
bool possible_constants::result_is_constant(const gassign *assignment)
{
    const tree_code code = gimple_assign_rhs_code(assignment);
    tree first = gimple_assign_rhs1(assignment);
    if (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == RDIV_EXPR)
        return contains(first) && contains(gimple_assign_rhs2(assignment));
    const bool selects = code == COND_EXPR || code == VEC_COND_EXPR;
    for (unsigned i = selects ? 2 : 1; i < gimple_num_ops(assignment); i++)
        if (contains(gimple_op(assignment, i)))
            return true;
    return false;
}

void possible_constants::set(bool *flag)
{
    grew |= !*flag;
    *flag = true;
}

void possible_constants::add_store(constant_store added)
{
    for (const constant_store &it : stores)
        if (it.object == added.object && it.type == added.type)
            return;
    stores.safe_push(added);
    grew = true;
}

void possible_constants::add(tree destination)
{
    if (TREE_CODE(destination) != SSA_NAME)
        add_store({object_of(destination), get_alias_set(destination)});
    else if (is_float(destination))
        grew |= !values.add(destination);
}

void possible_constants::visit_call(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    symtab_node *const node = callee ? symtab_node::get(callee) : nullptr;
    callee = node ? node->ultimate_alias_target()->decl : callee;
    const bool built_in = gimple_call_internal_p(call) || (callee && fndecl_built_in_p(callee));
    const bool indirect = reach == REACH_UNIT && !built_in && !callee;
    tree parameter = reach == REACH_UNIT && callee ? DECL_ARGUMENTS(callee) : NULL_TREE;
    bool all_constant = true;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        const bool constant = contains(argument);
        all_constant &= constant;
        if (parameter && constant && !POINTER_TYPE_P(TREE_TYPE(parameter)))
            grew |= !values.add(parameter);
        parameter = parameter ? DECL_CHAIN(parameter) : NULL_TREE;
        if (indirect && constant && is_float(argument))
            set(&everything);
        // GCC sees through memcpy, memset, modf and their like.
        hash_set<tree> seen;
        if (built_in && gimple_vdef(call) && POINTER_TYPE_P(TREE_TYPE(argument)) &&
            !gimple_call_builtin_p(call, BUILT_IN_FREE))
            add_store({object_at(argument, &seen), 0});
    }
    tree result = gimple_call_lhs(call);
    if (result && gimple_call_builtin_p(call, BUILT_IN_CALLOC))
        add_store({TREE_CODE(result) == SSA_NAME ? result : NULL_TREE, 0});
    if (result && (built_in ? all_constant : indirect || (callee && values.contains(callee))))
        add(result);
}

// Where `x == 2.0` holds, x is a constant, and so is every other expression with its value. That is
// not so for zero, which has two signs.
void possible_constants::visit_comparison(tree_code code, tree left, tree right)
{
    if ((code == EQ_EXPR || code == NE_EXPR) && is_float(left) && !real_zerop(right) &&
        contains(left) != contains(right))
        set(&everything);
}

void possible_constants::visit(function *body, gimple *statement)
{
    const auto note_address = [](gimple *, tree object, tree, void *data) {
        possible_constants *const self = static_cast<possible_constants *>(data);
        if (self->is_table(get_base_address(object)))
            self->set(&self->table_escapes);
        return false;
    };
    walk_stmt_load_store_addr_ops(statement, this, nullptr, nullptr, note_address);
    if (const gphi *const phi = dyn_cast<gphi *>(statement)) {
        tree result = gimple_phi_result(phi);
        for (unsigned i = 0; is_float(result) && i < gimple_phi_num_args(phi); i++)
            if (contains(gimple_phi_arg_def(phi, i)))
                add(result);
    } else if (const gassign *const assignment = dyn_cast<gassign *>(statement)) {
        tree result = gimple_assign_lhs(assignment);
        tree first = gimple_assign_rhs1(assignment);
        if (gimple_num_ops(assignment) == 3)
            visit_comparison(gimple_assign_rhs_code(assignment), first,
                             gimple_assign_rhs2(assignment));
        else if (COMPARISON_CLASS_P(first))
            visit_comparison(TREE_CODE(first), TREE_OPERAND(first, 0), TREE_OPERAND(first, 1));
        // A constant table may hold the address of another.
        if (POINTER_TYPE_P(TREE_TYPE(result)) && gimple_assign_load_p(assignment))
            note_address(statement, first, first, this);
        if (!gimple_clobber_p(assignment) && result_is_constant(assignment))
            add(result);
    } else if (const gcond *const test = dyn_cast<gcond *>(statement)) {
        visit_comparison(gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
    } else if (const gcall *const call = dyn_cast<gcall *>(statement)) {
        visit_call(call);
    } else if (const greturn *const exit = dyn_cast<greturn *>(statement)) {
        tree result = gimple_return_retval(exit);
        if (reach == REACH_UNIT && result && contains(result))
            grew |= !values.add(body->decl);
    }
}

possible_constants::possible_constants(const vec<function *> &bodies, inlining_reach how_far)
    : reach(how_far), everything(how_far == REACH_PROGRAM)
{
    while (grew && !everything) {
        grew = false;
        for (function *const body : bodies)
            for_each_statement(body, [&](gimple *statement) { visit(body, statement); });
    }
}
