/* Reports a function's flow graph, so that samples can be turned into counts of its branches. GRAPH
 * in the report has these items, with spaces between them. Numbers are hexadecimal.
 *
 *   bINSTRUCTIONS                   the next block; the first is the entry, and has the index 0
 *   pPLACE                          a place in the source, of code in that block
 *   eFROM,TO,PROBABILITY[,ANCHOR]   an edge, with the compiler's guess in 65536ths
 *
 * The edges with an anchor come in the order of a profile's line of branches. */
#ifndef MLCC_PLUGINS_COMMON_FLOW_GRAPH_H
#define MLCC_PLUGINS_COMMON_FLOW_GRAPH_H

#include "plugins/common/counts.h"

void flow_graph_begin(const struct counted_function *function);
void flow_graph_add_block(unsigned instructions);
/* `place` is as from source_place_within(). */
void flow_graph_add_place(uint64_t place);
/* `anchor` is NULL unless the edge leaves a branch. */
void flow_graph_add_edge(unsigned from, unsigned to, double probability,
                         const struct branch_edge *anchor);
void flow_graph_end(void);

#endif
