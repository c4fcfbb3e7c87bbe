/* The IR features that estimate where a function spends its time, which both compilers count alike.
 * Work is the number of instructions that one call is expected to run. A kernel is an innermost
 * loop with no call. A plugin adds every block, then every loop, and then calls work_finish(). */
#ifndef MLCC_PLUGINS_COMMON_WORK_H
#define MLCC_PLUGINS_COMMON_WORK_H

#include "extract/schema.h"

/* Counts for one block, or their sums over the blocks of an innermost loop. */
struct work_counts {
    double work;
    uint32_t instructions, calls, local_calls;
    uint32_t accesses, narrow_accesses, stores;      /* narrow is 8 or 16 bits */
    uint32_t string_calls, copy_calls, stream_calls; /* those of plugins/common/libc_calls.h */
    uint32_t float_phis, depth;
    uint32_t branches, exits;
    uint32_t counted_exits; /* exits that compare a counter with a loop invariant */
    uint32_t short_exits;   /* those whose bound is at most WORK_SHORT_BOUND */
};

enum { WORK_SHORT_BOUND = 64 };

/* The sums for a function, which start as zeros. `busiest` is the work of its busiest kernel. */
struct work {
    double of[FEATURE_COUNT];
    double busiest;
};

/* Counts a call of another file's function, if it is one whose common case mlcc can inline. */
void work_count_libc_call(struct work_counts *block, const char *name, bool has_constant_size);

/* Adds a block to `total`, and to the counts of its innermost `loop`, which is NULL if it is in
 * none. `frequency` is how often the block runs in one call, and `depth` is how many loops it is
 * in. */
void work_add_block(struct work *total, const struct work_counts *block, double frequency,
                    uint32_t depth, struct work_counts *loop);
/* Adds a loop, once its blocks are added. The counts of a loop that is not innermost are zeros. */
void work_add_loop(struct work *total, const struct work_counts *loop);
/* Writes the features into `values`. The caller must first set those about the function's callers
 * in `total`. */
void work_finish(const struct work *total, struct features *values);

#endif
