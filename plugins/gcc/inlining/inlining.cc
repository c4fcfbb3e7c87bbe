#include "plugins/gcc/inlining/inlining.h"

#include "plugins/gcc/apply.h"
#include "plugins/gcc/safety/floating_point.h"
#include "plugins/gcc/safety/safety.h"
#include "plugins/gcc/symbols.h"

// The options of the functions whose limits are raised, or null.
static tree raised_options;
// The functions that are `inline` in C's sense; see HAZARD_INLINE_ONLY.
static bitmap inline_only_functions;

bool inlining_is_raised()
{
    return raised_options != NULL_TREE;
}

bool inlining_is_raised_for(tree function)
{
    return raised_options && DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) == raised_options;
}

static bool may_check_constants(const cgraph_node *node)
{
    bool asks = false;
    bool calls_outside = false;
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee) {
        tree callee = call->callee->decl;
        asks |= fndecl_built_in_p(callee, BUILT_IN_CONSTANT_P);
        calls_outside |= !call->callee->definition && !fndecl_built_in_p(callee) &&
                         !DECL_IN_SYSTEM_HEADER(callee);
    }
    return asks && calls_outside;
}

// Why every function of the unit must keep the user's limits, or null.
static const char *reason_against_raising()
{
    if (exclusions_file_reason())
        return exclusions_file_reason();
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (may_check_constants(node))
            return HAZARD_CHECKS_CONSTANTS;
    return job.relaxed ? nullptr : floating_point_unit_hazard(REACH_UNIT);
}

static bool is_cold(tree function)
{
    const char *const identifier =
        DECL_IN_SYSTEM_HEADER(function) ? nullptr : identifier_of(function);
    return identifier && job_is_cold(identifier);
}

// The limits that count for a call are those of the caller.
static void raise_limits(const choices &wanted)
{
    inline_only_functions = BITMAP_ALLOC(nullptr);
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        tree function = node->decl;
        if (DECL_EXTERNAL(function) && !DECL_IN_SYSTEM_HEADER(function) && !lang_GNU_CXX())
            bitmap_set_bit(inline_only_functions, DECL_UID(function));
        push_cfun(node->get_fun());
        if (opts_for_fn(function) == TREE_OPTIMIZATION(optimization_default_node) &&
            !is_cold(function) && !safety_check(cfun).ineligible_reason) {
            if (!raised_options) {
                choices applied = wanted;
                options_apply(&applied);
                raised_options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function);
            }
            DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = raised_options;
        }
        pop_cfun();
    }
}

// Every function is in SSA form when this pass starts, and none has been inlined.
static void before_early_inlining(void *data, void *)
{
    const char *const name = static_cast<const opt_pass *>(data)->name;
    const char *options = job.inlining_options;
    choices wanted;
    if (!options || !name || strcmp(name, "opt_local_passes") != 0 ||
        choices_read(SCOPE_FILE, &options, &wanted) != CHOICES_OK)
        return;
    if (const char *const reason = reason_against_raising())
        report_inlining_withheld(reason);
    else
        raise_limits(wanted);
}

static void after_inlining(void *, void *)
{
    if (!raised_options)
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
    {
        if (!node->inlined_to && node->callers &&
            bitmap_bit_p(inline_only_functions, DECL_UID(node->decl))) {
            report_inlining_failed(HAZARD_INLINE_ONLY);
            error("mlcc: the file must keep its own inlining limits");
            return;
        }
    }
}

void inlining_register(const char *plugin_name)
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, before_early_inlining, nullptr);
    register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_END, after_inlining, nullptr);
}
