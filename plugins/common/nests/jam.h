/* Unroll-and-jam with outer-loop vectorisation: several iterations of an outer loop, its *lanes*,
 * run through the inner loops side by side. Each lane computes what it did before, in the same
 * order, so the results are the same bit for bit. See docs/internals/loop-nests.md. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_JAM_H
#define MLCC_PLUGINS_COMMON_NESTS_JAM_H

#include "plugins/common/nests/nest.h"
#include "predict/options/choices.h"

/* One of a function's loops that has another in it. */
struct jam_candidate {
    nest_source loop;
    int parent; /* an index, or NEST_NONE */
    bool is_chosen;
    double saving;
};

struct jam_outlook {
    unsigned nests; /* that are chosen */
    bool gains_from_wider_vectors;
};

/* Chooses the loops whose iterations are to be the lanes, so that none is in another. A candidate
 * comes after its parent. `vector_bytes` is the size of the processor's vectors. */
struct jam_outlook jam_choose(struct jam_candidate *candidates, size_t count,
                              const struct choices *wanted, unsigned vector_bytes);

/* Jams a loop that was chosen. Returns false if it no longer can be. The function may have changed
 * in either case. */
bool jam_apply(nest_source loop, const struct choices *wanted, unsigned vector_bytes);

/* Whether a loop holds just one, which gains more from vectors than this one could. */
bool jam_is_around_dot_product(nest_source loop);

#endif
