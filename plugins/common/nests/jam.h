/* Unroll-and-jam with outer-loop vectorisation: several iterations of an outer loop, its *lanes*,
 * run through the inner loops side by side. Each lane computes what it did before, in the same
 * order, so the results are the same bit for bit. See docs/internals/loop-nests.md. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_JAM_H
#define MLCC_PLUGINS_COMMON_NESTS_JAM_H

#include "plugins/common/nests/nest.h"
#include "predict/options/choices.h"

/* One of a function's loops that has another in it. */
struct jam_candidate {
    code_block header;
    int parent; /* an index, or NEST_NONE */
    bool is_chosen;
    double saving;
};

/* A function's nests, and what may be done to them. */
struct jam_request {
    struct jam_candidate *candidates; /* each comes after its parent */
    size_t count;
    const struct choices *wanted;
    unsigned vector_bytes; /* the size of the processor's vectors */
};

/* Whether the order of passes says when to jam, so that the knob does not. */
bool jam_is_placed_by_order(const struct choices *wanted);
/* What such a step of the order asks for. `pass` is PASS_JAM or PASS_TILE. */
struct choices jam_choices_for_step(const struct choices *wanted, size_t pass);

/* Chooses the loops whose iterations are to be the lanes, so that none is in another. Returns
 * whether one of them gains from wider vectors. */
bool jam_choose(const struct jam_request *request);

struct jam_result {
    bool is_jammed, is_tiled;
    /* What the network for nests saw of a tile, or else of the last nest. It has the form of a
     * TRACE in predict/protocol/plugin_protocol.h. */
    char trace[8 * NEST_FACT_COUNT];
};

/* Jams the loops that were chosen, as far as they still can be. The function may have changed even
 * if none is. */
struct jam_result jam_apply(const struct jam_request *request);

/* Whether a loop holds just one, which gains more from vectors than this one could. */
bool jam_is_around_dot_product(code_block header);

#endif
