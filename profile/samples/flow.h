/* Infers how often each edge of a flow graph was taken, from rough frequencies of some of its
 * blocks. What flows into a block must flow out of it, which evens out the errors and fills in the
 * rest. Where the frequencies leave a branch open, it keeps the compiler's guess. */
#ifndef MLCC_PROFILE_SAMPLES_FLOW_H
#define MLCC_PROFILE_SAMPLES_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct flow_block {
    unsigned instructions;
    double frequency; /* as observed, or 0 */
    bool is_at_most;  /* that is only an upper bound */
    double flow;      /* the result */
};

struct flow_edge {
    size_t from, to;
    double probability; /* the compiler's guess */
    bool has_anchor;
    uint32_t anchor;
    double flow; /* the result */
};

/* Block 0 is the entry. */
struct flow_graph {
    struct flow_block *blocks;
    struct flow_edge *edges;
    size_t block_count, edge_count;
};

/* Fills in the flows. It adds edges without an anchor, from the exits to the entry. */
void flow_infer(struct flow_graph *graph);

#endif
