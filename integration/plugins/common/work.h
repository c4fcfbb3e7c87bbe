/* The IR features that say where a function's time should go, which both compilers share. Work is
 * the instructions that one call is expected to run. A kernel is an innermost loop with no call. */
#ifndef MLCC_INTEGRATION_PLUGINS_COMMON_WORK_H
#define MLCC_INTEGRATION_PLUGINS_COMMON_WORK_H

#include "extract/schema.h"

/* Of one block, or added up over the blocks of an innermost loop. */
struct work_counts {
    double work;
    uint32_t instructions, calls, local_calls;
    uint32_t accesses, narrow_accesses, stores; /* narrow is 8 or 16 bits */
    uint32_t branches, exits;
    uint32_t counted_exits; /* that compare a counter with something that the loop leaves alone */
    uint32_t short_exits;   /* where that is a small constant */
};

enum { WORK_SHORT_BOUND = 64 };

struct work {
    double of[FEATURE_COUNT];
    double busiest;
};

/* `frequency` is how often the block runs in one call. `loop` is NULL outside innermost loops. */
void work_add_block(struct work *total, const struct work_counts *block, double frequency,
                    uint32_t depth, struct work_counts *loop);
/* For every loop, once its blocks are added. An outer loop's tally is empty. */
void work_add_loop(struct work *total, const struct work_counts *loop);
/* The caller sets the features about the function's callers in `total` first. */
void work_finish(const struct work *total, struct features *values);

#endif
