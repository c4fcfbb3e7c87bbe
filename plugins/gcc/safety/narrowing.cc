#include "plugins/gcc/safety/narrowing.h"

namespace
{

constexpr bool loses_roundings = GCCPLUGIN_VERSION_MAJOR < 14;

bool (*function_is_changed)();
bool may_have_new_vectors;

int precision_of(tree type)
{
    return TYPE_PRECISION(SCALAR_FLOAT_TYPE_P(type) ? type : TREE_TYPE(type));
}

// Above 0 if the statement converts to a wider floating type, and below 0 if to a narrower one.
int change_of_width(const gimple *statement)
{
    if (!is_gimple_assign(statement) || !CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)))
        return 0;
    tree to = TREE_TYPE(gimple_assign_lhs(statement));
    tree from = TREE_TYPE(gimple_assign_rhs1(statement));
    return FLOAT_TYPE_P(to) && FLOAT_TYPE_P(from) ? precision_of(to) - precision_of(from) : 0;
}

// No pass looks through parentheses.
void parenthesise_narrowed_vectors()
{
    auto_vec<gimple *> narrowings;
    for_each_statement(cfun, [&](gimple *statement) {
        if (change_of_width(statement) < 0 &&
            VECTOR_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))))
            narrowings.safe_push(statement);
    });
    for (gimple *const statement : narrowings) {
        tree result = gimple_assign_lhs(statement);
        tree inner = make_ssa_name(TREE_TYPE(result));
        gimple_assign_set_lhs(statement, inner);
        update_stmt(statement);
        gimple_stmt_iterator place = gsi_for_stmt(statement);
        gsi_insert_after(&place, gimple_build_assign(result, PAREN_EXPR, inner), GSI_SAME_STMT);
    }
}

void watch_vectorisers(void *pass, void *)
{
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    if (may_have_new_vectors && cfun)
        parenthesise_narrowed_vectors();
    may_have_new_vectors =
        name && (strcmp(name, "slp") == 0 || strcmp(name, "vect") == 0 || strstr(name, "jam")) &&
        function_is_changed();
}

} // namespace

void narrowing_register(const char *plugin_name, bool (*is_changed)())
{
    function_is_changed = is_changed;
    if (loses_roundings)
        register_callback(plugin_name, PLUGIN_PASS_EXECUTION, watch_vectorisers, nullptr);
}

bool narrowing_may_be_lost()
{
    basic_block with_one = nullptr;
    bool has_two = false;
    for_each_statement(cfun, [&](gimple *statement) {
        tree narrow = change_of_width(statement) > 0 ? gimple_assign_rhs1(statement) : NULL_TREE;
        if (narrow && TREE_CODE(narrow) == SSA_NAME &&
            change_of_width(SSA_NAME_DEF_STMT(narrow)) < 0)
            has_two |= std::exchange(with_one, gimple_bb(statement)) == gimple_bb(statement);
    });
    return loses_roundings && flag_tree_slp_vectorize && has_two;
}
