/* The IR features that come from the shape of basic blocks, which both compilers count alike. */
#ifndef MLCC_PLUGINS_COMMON_BLOCKS_H
#define MLCC_PLUGINS_COMMON_BLOCKS_H

#include "extract/schema.h"

struct block_shape {
    uint32_t predecessors, successors;
    uint32_t instructions; /* without phis */
    uint32_t phis, phi_arguments;
};

/* Adds a block to a function's features, and to `total`, which starts as zeros. */
void block_count(const struct block_shape *block, struct block_shape *total,
                 struct features *values);
/* Call after the last block. Computes the means, and marks the IR features as known. */
void blocks_finish(const struct block_shape *total, struct features *values);

#endif
