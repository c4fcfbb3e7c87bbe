#include "integration/plugins/gcc/exclusions.h"

#include "integration/plugins/gcc/symbols.h"

// Attributes, so that clones inherit them and identical code folding keeps such functions apart
// from others. The space keeps source code from spelling them.
static const char excluded_mark[] = "mlcc excluded", caller_mark[] = "mlcc may inline excluded";

static bool has_mark(tree function, const char *mark)
{
    return lookup_attribute(mark, DECL_ATTRIBUTES(function)) != NULL_TREE;
}

static bool is_marked(tree function)
{
    return has_mark(function, excluded_mark) || has_mark(function, caller_mark);
}

// An inlined C++ constructor is traced to the one that its variants were made from.
static void add_mark(cgraph_node *node, const char *mark, vec<cgraph_node *> *pending)
{
    if (is_marked(node->decl))
        return;
    const tree declarations[] = {node->decl, DECL_ORIGIN(node->decl)};
    for (tree declaration : declarations)
        if (!is_marked(declaration))
            DECL_ATTRIBUTES(declaration) =
                tree_cons(get_identifier(mark), NULL_TREE, DECL_ATTRIBUTES(declaration));
    pending->safe_push(node);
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

// Marks the excluded functions and adds them to `pending`. Returns whether any of them rules out a
// decision for the whole file.
static bool mark_excluded(vec<cgraph_node *> *pending)
{
    bool rules_out_file = false;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        const char *const identifier = identifier_of(node->decl);
        const bool strict = exclusions_have(PROTOCOL_EXCLUDE_ALL) ||
                            comes_from_excluded_file(node) ||
                            (identifier && exclusions_name(PROTOCOL_EXCLUDE_FUNCTION, identifier));
        if (strict || (identifier && exclusions_name(PROTOCOL_EXCLUDE_FLAGS, identifier)))
            add_mark(node, excluded_mark, pending);
        rules_out_file |= strict;
    }
    return rules_out_file;
}

// A call through a pointer can become a direct one, and then be inlined.
static void mark_indirect_callers(vec<cgraph_node *> *pending)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (node->indirect_calls)
            add_mark(node, caller_mark, pending);
}

void exclusions_mark()
{
    if (!exclusions_exist())
        return;
    auto_vec<cgraph_node *> pending;
    if (mark_excluded(&pending) && job.file_options) {
        report_excluded_code();
        error("mlcc: a decision for the whole file would change excluded code");
    }
    bool pointed_to = false;
    while (!pending.is_empty()) {
        cgraph_node *const node = pending.pop();
        if (lookup_attribute("noinline", DECL_ATTRIBUTES(node->decl)))
            continue;
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            add_mark(call->caller, caller_mark, &pending);
        ipa_ref *alias;
        for (unsigned i = 0; node->iterate_direct_aliases(i, alias); i++)
            add_mark(as_a<cgraph_node *>(alias->referring), caller_mark, &pending);
        if (!pointed_to && (node->address_taken || DECL_VIRTUAL_P(node->decl))) {
            pointed_to = true;
            mark_indirect_callers(&pending);
        }
    }
}

// Only an LTO link can inline a marked function into one that has no mark.
static bool has_inlined_marked_code(tree outermost)
{
    auto_vec<tree> blocks;
    for (tree block = outermost; block; block = blocks.is_empty() ? NULL_TREE : blocks.pop()) {
        tree origin = block_ultimate_origin(block);
        if (origin && TREE_CODE(origin) == FUNCTION_DECL && is_marked(origin))
            return true;
        for (tree inner = BLOCK_SUBBLOCKS(block); inner; inner = BLOCK_CHAIN(inner))
            blocks.safe_push(inner);
    }
    return false;
}

const char *exclusions_reason(tree function)
{
    if (has_mark(function, excluded_mark))
        return HAZARD_EXCLUDED;
    return is_marked(function) || (in_lto_p && has_inlined_marked_code(DECL_INITIAL(function)))
               ? HAZARD_INLINES_EXCLUDED
               : nullptr;
}
