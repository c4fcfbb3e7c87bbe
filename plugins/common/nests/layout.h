/* A way for the lanes to run side by side, as scalars or in vectors, with an estimate of the cycles
 * that the inner loops then take. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_LAYOUT_H
#define MLCC_PLUGINS_COMMON_NESTS_LAYOUT_H

#include "plugins/common/nests/lanes.h"
#include "predict/options/policy.h"

enum { LAYOUT_MOST_LANES = 32, LAYOUT_MOST_REGISTERS = 8 };

struct layout_request {
    unsigned vector_bytes; /* the processor's, or 0 */
    unsigned registers;    /* how many scalars or vectors a value may have */
    bool in_vectors;       /* the compiler may still vectorise scalars */
};

struct layout {
    unsigned vector_bytes;
    unsigned group; /* the lanes in a vector, or 1 */
    /* The lanes of the jammed code. If the two differ, a second version has fewer, for the outer
     * loop's last iterations. */
    unsigned wide, narrow;
    bool gains_from_wider_vectors;
    bool is_vectorisable[NEST_MOST_LOOPS]; /* the compiler can vectorise the jammed scalars */
    /* The innermost loop that gains most, and the cycles of its iteration for one lane. */
    int main_loop;
    double cycles_before, cycles_after;
    double saving; /* in cycles for an iteration of the outer loop */
    enum nest_cluster cluster;
    double facts[NEST_FACT_COUNT];
};

/* How often an inner loop is taken to run, if that is not known. */
enum { LAYOUT_TYPICAL_TRIPS = 256 };

/* Fails if the nest cannot be laid out so. It may get fewer registers than it asks for. */
bool layout_make(struct lanes *lanes, struct layout_request request, struct layout *layout);

/* Whether an inner loop sums the products of short integers from consecutive elements, for which
 * vectors have one instruction. That pays only if the loop is known to end in few scalar
 * iterations. */
bool layout_is_dot_product(struct lanes *lanes, int loop);

/* Whether the jammed code keeps a value in vectors. */
bool layout_is_vector(struct lanes *lanes, const struct layout *layout, int value);

#endif
