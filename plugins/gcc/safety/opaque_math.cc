#include "plugins/gcc/safety/opaque_math.h"

// clang-format off
#include "attr-fnspec.h"
// clang-format on

math_kind math_kind_of_call(const gimple *statement)
{
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee || !DECL_NAME(callee))
        return MATH_OTHER;
    const math_kind kind = math_kind_of(IDENTIFIER_POINTER(DECL_NAME(callee)));
    return kind == MATH_ENVIRONMENT || fndecl_built_in_p(callee) ? kind : MATH_OTHER;
}

// The plain build rewrites a call such as pow(x, 2), and so must every other.
bool opaque_math_covers(const gcall *call)
{
    const math_kind kind = call ? math_kind_of_call(call) : MATH_OTHER;
    if (kind != MATH_INEXACT && kind != MATH_SIN && kind != MATH_COS && kind != MATH_POW &&
        kind != MATH_MIN_MAX)
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (CONSTANT_CLASS_P(gimple_call_arg(call, i)) ||
            !SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            return false;
    return !DECL_STRUCT_FUNCTION(gimple_call_fndecl(call));
}

// GCC still knows what memory the function touches.
static void make_opaque(tree function, attr_fnspec effects)
{
    set_decl_built_in_function(function, NOT_BUILT_IN, 0);
    if (!effects.known_p())
        return;
    tree text = build_string(strlen(effects.get_str()), effects.get_str());
    TREE_TYPE(function) = build_type_attribute_variant(
        TREE_TYPE(function), tree_cons(get_identifier("fn spec"), build_tree_list(NULL_TREE, text),
                                       TYPE_ATTRIBUTES(TREE_TYPE(function))));
}

// A new declaration would change the order of the unit's functions, so one is made only where other
// calls need the built-in.
void opaque_math_apply(bool (*is_spared)(tree function))
{
    auto_vec<cgraph_edge *> covered;
    hash_set<tree> needed;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee) {
            if (opaque_math_covers(edge->call_stmt) && !is_spared(node->decl))
                covered.safe_push(edge);
            else
                needed.add(edge->callee->decl);
        }
    }
    hash_map<tree, tree> replacements;
    for (cgraph_edge *const edge : covered) {
        tree callee = edge->callee->decl;
        tree &opaque = replacements.get_or_insert(callee);
        if (!opaque) {
            const attr_fnspec effects = gimple_call_fnspec(edge->call_stmt);
            opaque = needed.contains(callee) ? copy_node(callee) : callee;
            make_opaque(opaque, effects);
        }
        gimple_call_set_fndecl(edge->call_stmt, opaque);
        gimple_call_set_fntype(edge->call_stmt, TREE_TYPE(opaque));
        if (opaque != callee)
            edge->redirect_callee(cgraph_node::get_create(opaque));
    }
}
