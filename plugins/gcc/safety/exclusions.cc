#include "plugins/gcc/safety/exclusions.h"

#include "plugins/gcc/symbols.h"
#include "plugins/gcc/versions.h"

// Its value is the reason. It also makes identical code folding keep such functions apart from
// others.
static const char left_alone_attribute[] = "mlcc left alone";

struct marked_function {
    cgraph_node *node;
    const exclusion_cause *cause;
};

// An inlined C++ constructor is traced to the one that its variants were made from. Returns false
// if the function already has a mark.
static bool add_mark(cgraph_node *node, const char *reason)
{
    if (attribute_find(node->decl, left_alone_attribute))
        return false;
    const tree declarations[] = {node->decl, DECL_ORIGIN(node->decl)};
    for (tree declaration : declarations)
        if (!attribute_find(declaration, left_alone_attribute))
            attribute_add(declaration, left_alone_attribute, reason);
    return true;
}

static bool is_excluded_location(location_t location)
{
    const char *const file = LOCATION_FILE(location);
    return file && exclusions_cover_file(file);
}

// A file can also be included in the middle of a function.
static bool comes_from_excluded_file(cgraph_node *node)
{
    if (is_excluded_location(DECL_SOURCE_LOCATION(node->decl)))
        return true;
    function *const body = DECL_STRUCT_FUNCTION(node->decl);
    if (!exclusions_have(PROTOCOL_EXCLUDE_FILE) || !body || !body->cfg)
        return false;
    basic_block block;
    FOR_EACH_BB_FN (block, body)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_excluded_location(gimple_location(gsi_stmt(at))))
                return true;
    return false;
}

static void note_assembly()
{
    for (const asm_node *it = symtab->first_asm_symbol(); it; it = next_top_level_asm(it))
        if (TREE_CODE(it->asm_str) == STRING_CST)
            exclusions_note_assembly(TREE_STRING_POINTER(it->asm_str));
    cgraph_node *node;
    basic_block block;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (node->get_fun()->cfg)
            FOR_EACH_BB_FN (block, node->get_fun())
                for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
                    if (const gasm *const statement = dyn_cast<gasm *>(gsi_stmt(at)))
                        exclusions_note_assembly(gimple_asm_string(statement));
}

// The compiler may drop or change such a symbol once it has optimised away the uses that it sees.
static bool is_named_by_assembly(const symtab_node *node)
{
    return (!TREE_PUBLIC(node->decl) || DECL_COMDAT(node->decl)) && !DECL_PRESERVE_P(node->decl) &&
           exclusions_have_assembly() && exclusions_assembly_names(symbol_of(node->decl));
}

static bool uses_symbol_of_assembly(cgraph_node *node)
{
    ipa_ref *reference;
    for (unsigned i = 0; node->iterate_reference(i, reference); i++)
        if (is_a<varpool_node *>(reference->referred) && is_named_by_assembly(reference->referred))
            return true;
    return is_named_by_assembly(node);
}

static const exclusion_cause *cause_for(cgraph_node *node)
{
    if (exclusions_have(PROTOCOL_EXCLUDE_ALL) || comes_from_excluded_file(node))
        return &excluded_by_user;
    const char *const identifier = identifier_of(node->decl);
    const exclusion_cause *const named =
        identifier ? exclusions_cause_by_name(identifier) : nullptr;
    return named || !uses_symbol_of_assembly(node) ? named : &excluded_for_assembly;
}

static void mark_callers(const vec<marked_function> &excluded)
{
    auto_vec<marked_function> pending;
    pending.safe_splice(excluded);
    bool pointed_to = false;
    while (!pending.is_empty()) {
        const marked_function callee = pending.pop();
        const auto add = [&](cgraph_node *caller) {
            if (add_mark(caller, callee.cause->of_caller))
                pending.safe_push({caller, callee.cause});
        };
        cgraph_node *node = callee.node;
        if (lookup_attribute("noinline", DECL_ATTRIBUTES(node->decl)))
            continue;
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            add(call->caller);
        ipa_ref *alias;
        for (unsigned i = 0; node->iterate_direct_aliases(i, alias); i++)
            add(as_a<cgraph_node *>(alias->referring));
        // A call through a pointer can become a direct one, and then be inlined.
        if (!pointed_to && (node->address_taken || DECL_VIRTUAL_P(node->decl))) {
            pointed_to = true;
            FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
                if (node->indirect_calls)
                    add(node);
        }
    }
}

static void mark_callees(const vec<marked_function> &excluded)
{
    auto_vec<marked_function> pending;
    pending.safe_splice(excluded);
    hash_set<cgraph_node *> seen;
    while (!pending.is_empty()) {
        const marked_function caller = pending.pop();
        for (cgraph_edge *call = caller.node->callees; call && caller.cause->of_callee;
             call = call->next_callee) {
            cgraph_node *const callee = call->callee->ultimate_alias_target();
            if (callee->has_gimple_body_p() && !seen.add(callee)) {
                add_mark(callee, caller.cause->of_callee);
                pending.safe_push({callee, caller.cause});
            }
        }
    }
}

void exclusions_mark()
{
    note_assembly();
    if (!exclusions_exist() && !exclusions_have_assembly())
        return;
    auto_vec<marked_function> excluded;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (const exclusion_cause *const cause = cause_for(node)) {
            add_mark(node, cause->own);
            excluded.safe_push({node, cause});
            exclusions_note_found(cause);
        }
    }
    report_excluded_code();
    mark_callers(excluded);
    mark_callees(excluded);
}

// Only an LTO link can inline a marked function into one that has no mark.
static bool has_inlined_marked_code(tree outermost)
{
    auto_vec<tree> blocks;
    for (tree block = outermost; block; block = blocks.is_empty() ? NULL_TREE : blocks.pop()) {
        tree origin = block_ultimate_origin(block);
        if (origin && TREE_CODE(origin) == FUNCTION_DECL &&
            attribute_find(origin, left_alone_attribute))
            return true;
        for (tree inner = BLOCK_SUBBLOCKS(block); inner; inner = BLOCK_CHAIN(inner))
            blocks.safe_push(inner);
    }
    return false;
}

const char *exclusions_reason(tree function)
{
    const char *const reason = attribute_find(function, left_alone_attribute);
    return !reason && in_lto_p && has_inlined_marked_code(DECL_INITIAL(function))
               ? excluded_by_user.of_caller
               : reason;
}
