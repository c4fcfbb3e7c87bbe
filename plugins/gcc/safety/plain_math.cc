#include "plugins/gcc/safety/plain_math.h"

#include "plugins/gcc/apply.h"
#include "plugins/gcc/safety/constants.h"
#include "plugins/gcc/safety/opaque_math.h"
#include "plugins/gcc/symbols.h"

namespace
{

const char plain_math_attribute[] = "mlcc plain math";

// Nothing in it depends on the unit's other functions, or on the order in which names were made.
struct code_hash {
    uint64_t value = 1;
    hash_map<void *, unsigned> ordinals;

    void add(uint64_t number)
    {
        value = fingerprint_add(value, number);
    }

    void add_ordinal(void *object)
    {
        const unsigned next = ordinals.elements();
        bool is_known;
        unsigned &ordinal = ordinals.get_or_insert(object, &is_known);
        add(is_known ? ordinal : ordinal = next);
    }
};

tree add_to_code_hash(tree *place, int *, void *data)
{
    code_hash &hash = *static_cast<code_hash *>(data);
    tree operand = *place;
    hash.add(TREE_CODE(operand));
    if (CONSTANT_CLASS_P(operand))
        hash.add(iterative_hash_expr(operand, 0));
    else if (TREE_CODE(operand) == FUNCTION_DECL)
        hash.value = anchor_add_name(hash.value, symbol_of(operand));
    else if (TREE_CODE(operand) == SSA_NAME || DECL_P(operand))
        hash.add_ordinal(operand);
    return NULL_TREE;
}

// After this point GCC evaluates no call, but it may replace one by an instruction.
const char *hash_of_current_function()
{
    static char text[sizeof "0123456789abcdef"];
    code_hash hash;
    for_each_statement(cfun, [&](gimple *statement) {
        if (gimple_code(statement) == GIMPLE_PREDICT || gimple_clobber_p(statement))
            return;
        if (gphi *const phi = dyn_cast<gphi *>(statement)) {
            for (unsigned i = 0;
                 !virtual_operand_p(gimple_phi_result(phi)) && i <= gimple_phi_num_args(phi); i++)
                walk_tree(i == 0 ? gimple_phi_result_ptr(phi) : gimple_phi_arg_def_ptr(phi, i - 1),
                          add_to_code_hash, &hash, nullptr);
            return;
        }
        gcall *const call = dyn_cast<gcall *>(statement);
        hash.add_ordinal(gimple_bb(statement));
        hash.add(!call                          ? int(statement->subcode)
                 : gimple_call_internal_p(call) ? int(gimple_call_internal_fn(call))
                                                : int(replacement_internal_fn(call)));
        for (unsigned i = 0; i < gimple_num_ops(statement); i++)
            walk_tree(gimple_op_ptr(statement, i), add_to_code_hash, &hash, nullptr);
    });
    snprintf(text, sizeof text, "%" PRIx64, hash.value);
    return text;
}

bool plain_math_has(const char *before, tree function, const char *after)
{
    return strstr(job.plain_math, ACONCAT((before, symbol_of(function), after, nullptr)));
}

// Whether the plain build has the function's code only in the function itself.
bool stays_separate(tree function)
{
    return plain_math_has(" ", function, "=- ") && !plain_math_has(" ", function, ".") &&
           !plain_math_has(" !", function, ".");
}

// The functions whose code has a math call, if all that they call is inlined.
void find_users_of_math(hash_set<tree> *users)
{
    cgraph_node *node;
    for (size_t known = SIZE_MAX; std::exchange(known, users->elements()) != users->elements();)
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
            for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
                if (opaque_math_covers(call->call_stmt) ||
                    (users->contains(call->callee->decl) && !stays_separate(call->callee->decl)))
                    users->add(node->decl);
}

// Returns whether the function is new among them.
bool keep_plain(tree function)
{
    if (plain_math_keeps(function))
        return false;
    attribute_add(function, plain_math_attribute);
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("no_profile_instrument_function"),
                                          NULL_TREE, DECL_ATTRIBUTES(function));
    return true;
}

decltype(targetm.target_option.can_inline_p) stock_can_inline;

bool can_inline_beside_plain_math(tree caller, tree callee)
{
    return (plain_math_keeps(caller) || !plain_math_keeps(callee)) &&
           stock_can_inline(caller, callee);
}

class code_hash_pass : public gimple_opt_pass
{
  public:
    code_hash_pass()
        : gimple_opt_pass(
              {GIMPLE_PASS, "*mlcc_code_hash", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0}, g)
    {
    }

    // What is inlined into an instrumented function has counters, and only its counts are kept.
    bool gate(function *body) override
    {
        return job.compares_math || (plain_math_keeps(body->decl) && !job.generate);
    }

    unsigned execute(function *body) override
    {
        const char *const hash = hash_of_current_function();
        const char *const ending = ACONCAT(("=", hash, " ", nullptr));
        if (job.compares_math)
            report_format("math\t%s=%s\n", symbol_of(body->decl), hash);
        else if (!plain_math_has(" ", body->decl, ending) &&
                 !plain_math_has(" !", body->decl, ending))
            report_other_math();
        return 0;
    }
};

void report_separate_functions(void *, void *)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
    if (job.compares_math && TREE_ASM_WRITTEN(node->decl) && !DECL_POSSIBLY_INLINED(node->decl))
        report_format("math\t%s=-\n", symbol_of(node->decl));
}

} // namespace

void plain_math_register(const char *plugin_name)
{
    register_pass_info place = {new code_hash_pass, "optimized", 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, report_separate_functions, nullptr);
}

// Only the compile with plain calls reports this, so the wrapper finds a difference.
void plain_math_report_hazardous(tree function)
{
    report_format("math\t%s=hazard\n", symbol_of(function));
}

void plain_math_choose()
{
    if (!job.plain_math)
        return;
    hash_set<tree> users;
    find_users_of_math(&users);
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (plain_math_has(" !", node->decl, "=") || plain_math_has(" !", node->decl, "."))
            keep_plain(node->decl);
    for (bool grew = true; std::exchange(grew, false);) {
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
            for (const cgraph_edge *call = node->callees; call; call = call->next_callee) {
                tree callee = call->callee->decl;
                if (!call->callee->definition || stays_separate(callee))
                    continue;
                if (plain_math_keeps(callee))
                    grew |= keep_plain(node->decl);
                else if (plain_math_keeps(node->decl) && users.contains(callee))
                    grew |= keep_plain(callee);
            }
        }
    }
    stock_can_inline =
        std::exchange(targetm.target_option.can_inline_p, can_inline_beside_plain_math);
}

bool plain_math_keeps(tree function)
{
    return job.plain_math && attribute_find(function, plain_math_attribute);
}

void plain_math_undo_options()
{
    choices plain;
    job_read_options(
        optimize >= 3
            ? "-fno-unroll-loops -fno-tracer"
            : "-fno-unroll-loops -fno-tracer -fno-peel-loops -fno-split-loops -fno-unswitch-loops "
              "-fvect-cost-model=very-cheap -fno-predictive-commoning -fno-loop-interchange "
              "-fno-loop-unroll-and-jam -fno-tree-loop-distribution -fno-version-loops-for-strides",
        FAMILY_GCC, &plain);
    options_apply(&plain);
}
