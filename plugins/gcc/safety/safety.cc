#include "plugins/gcc/safety/safety.h"

#include "plugins/gcc/safety/exclusions.h"
#include "plugins/gcc/safety/floating_point.h"
#include "plugins/gcc/safety/wipes.h"

static hashval_t command_line_options;

static hashval_t default_options()
{
    return cl_optimization_hash(TREE_OPTIMIZATION(optimization_default_node));
}

void safety_note_command_line()
{
    command_line_options = default_options();
}

// A pragma reaches a function as this attribute. With a level, the user has chosen all of the
// function's options. Single ones are like those of the command line, which no decision changes.
static bool has_own_level(tree function)
{
    for (tree it = lookup_attribute("optimize", DECL_ATTRIBUTES(function)); it;
         it = lookup_attribute("optimize", TREE_CHAIN(it)))
        for (tree argument = TREE_VALUE(it); argument; argument = TREE_CHAIN(argument)) {
            if (TREE_CODE(TREE_VALUE(argument)) != STRING_CST)
                return true;
            const char *const text = TREE_STRING_POINTER(TREE_VALUE(argument));
            for (const char *at = text; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : nullptr)
                if (at[*at == '-'] == 'O' || ISDIGIT(*at) || (*at == 's' && !ISALPHA(at[1])))
                    return true;
        }
    return false;
}

bool safety_has_own_options(tree function)
{
    // A decision reaches the link only if its function passed this test in the compile.
    return job.has_pragma || in_lto_p
               ? has_own_level(function)
               : lookup_attribute("optimize", DECL_ATTRIBUTES(function)) != NULL_TREE;
}

static const char *declaration_ineligible_reason(function *body)
{
    if (const char *const reason = exclusions_reason(body->decl))
        return reason;
    static const char *const attributes[] = {"optnone", "target",        "target_clones",
                                             "naked",   "always_inline", "interrupt"};
    for (const char *const name : attributes)
        if (lookup_attribute(name, DECL_ATTRIBUTES(body->decl)) ||
            lookup_attribute(name, TYPE_ATTRIBUTES(TREE_TYPE(body->decl))))
            return HAZARD_OWN_OPTIONS;
    if (safety_has_own_options(body->decl))
        return HAZARD_OWN_OPTIONS;
    if (!opt_for_fn(body->decl, optimize) || opt_for_fn(body->decl, optimize_debug))
        return HAZARD_UNOPTIMISED;
    if (body->calls_setjmp || body->has_nonlocal_label || body->calls_eh_return)
        return HAZARD_JUMPS;
    // A precompiled header brings the default options of its own compile. GCC would switch to those
    // for every function after the first one that we change.
    if (default_options() != command_line_options)
        return "a precompiled header was built with other options";
    return nullptr;
}

static bool is_copy_or_marker(const gimple *statement)
{
    return is_gimple_debug(statement) || gimple_clobber_p(statement) ||
           gimple_code(statement) == GIMPLE_LABEL || gimple_code(statement) == GIMPLE_PREDICT ||
           (gimple_assign_single_p(statement) && !gimple_vuse(statement));
}

// Whether nothing but copies and empty blocks lies between a call and the return.
static bool is_in_tail_position(gimple_stmt_iterator at)
{
    enum { MOST_BLOCKS = 8 };
    basic_block block = gsi_bb(at);
    gsi_next(&at);
    for (int hops = 0; hops < MOST_BLOCKS; hops++) {
        for (; !gsi_end_p(at); gsi_next(&at))
            if (!is_copy_or_marker(gsi_stmt(at)))
                return gimple_code(gsi_stmt(at)) == GIMPLE_RETURN;
        if (!single_succ_p(block))
            break;
        block = single_succ(block);
        at = gsi_start_bb(block);
    }
    return false;
}

static void check_call(function *body, gimple_stmt_iterator at, const gcall *call, safety *result)
{
    if (gimple_call_internal_p(call))
        return;
    tree callee = gimple_call_fndecl(call);
    if (gimple_call_builtin_p(call, BUILT_IN_OBJECT_SIZE) ||
        gimple_call_builtin_p(call, BUILT_IN_DYNAMIC_OBJECT_SIZE))
        result->needs_dce = true;
    if (callee && fndecl_built_in_p(callee))
        return;
    if (callee && DECL_NAME(callee) &&
        callee_switches_stacks(IDENTIFIER_POINTER(DECL_NAME(callee))))
        result->ineligible_reason = HAZARD_STACKS;
    if (callee && DECL_EXTERNAL(callee) && !DECL_IN_SYSTEM_HEADER(callee))
        result->calls_outside = true;
    if (!is_in_tail_position(at))
        return;
    result->needs_dce = true;
    // Threaded interpreters and state machines end in a call to another function like themselves.
    if (callee != body->decl && types_compatible_p(gimple_call_fntype(call), TREE_TYPE(body->decl)))
        result->may_shrink = true;
}

safety safety_check(function *body)
{
    safety result = {declaration_ineligible_reason(body), false, false, false};
    if (!result.ineligible_reason)
        result.ineligible_reason = floating_point_ineligible_reason();
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *const statement = gsi_stmt(at);
            if (result.ineligible_reason)
                break;
            if (gimple_code(statement) == GIMPLE_ASM && !wipes_is_barrier(statement))
                result.ineligible_reason = HAZARD_ASSEMBLY;
            else if (const gcall *const call = dyn_cast<gcall *>(statement))
                check_call(body, at, call, &result);
        }
    }
    result.may_shrink &= !result.ineligible_reason;
    if (result.may_shrink)
        result.ineligible_reason = HAZARD_TAIL_CALL;
    return result;
}
