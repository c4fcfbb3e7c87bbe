#include "plugins/gcc/profile/graph.h"

#include "plugins/gcc/features/ir_work.h"
#include "plugins/gcc/profile/branches.h"

namespace
{

// NOLINTNEXTLINE(misc-no-recursion): it follows the inlined calls outwards
uint64_t place_of(uint64_t function, tree scope, location_t location)
{
    while (scope && TREE_CODE(scope) == BLOCK && !inlined_function_outer_scope_p(scope))
        scope = BLOCK_SUPERCONTEXT(scope);
    const uint64_t around =
        scope && TREE_CODE(scope) == BLOCK
            ? place_of(function, BLOCK_SUPERCONTEXT(scope), BLOCK_SOURCE_LOCATION(scope))
            : function;
    const expanded_location at = expand_location(location);
    return source_place_within(around, at.line, at.column);
}

void add_block(uint64_t function, basic_block block)
{
    auto_vec<const gimple *> statements;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (statement_is_instruction(gsi_stmt(at)))
            statements.safe_push(gsi_stmt(at));
    flow_graph_add_block(statements.length());
    for (const gimple *const it : statements)
        if (gimple_has_location(it))
            flow_graph_add_place(place_of(function, gimple_block(it), gimple_location(it)));
}

} // namespace

void graph_report(const counted_function &key, function *body)
{
    const uint64_t function = source_place_of_function(key.file, DECL_SOURCE_LINE(body->decl));
    auto_vec<unsigned> indexes;
    indexes.safe_grow_cleared(last_basic_block_for_fn(body));
    unsigned count = 0;
    basic_block block;
    flow_graph_begin(&key);
    FOR_ALL_BB_FN(block, body)
    {
        indexes[block->index] = count++;
        add_block(function, block);
    }
    const auto add_edge = [&](edge way, const branch_edge *anchor) {
        flow_graph_add_edge(indexes[way->src->index], indexes[way->dest->index],
                            way->probability.initialized_p()
                                ? way->probability.to_sreal().to_double()
                                : 1.0 / EDGE_COUNT(way->src->succs),
                            anchor);
    };
    branch_list list;
    branches_list(body, &list);
    hash_set<edge> listed;
    for (unsigned i = 0; i < list.edges.length(); i++) {
        listed.add(list.edges[i]);
        add_edge(list.edges[i], &list.anchors[i]);
    }
    FOR_ALL_BB_FN(block, body)
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
        if (!listed.contains(EDGE_SUCC(block, i)))
            add_edge(EDGE_SUCC(block, i), nullptr);
    flow_graph_end();
}
