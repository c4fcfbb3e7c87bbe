// Carries out -fplace-blocks, for x86. It orders a function's basic blocks so that more of its
// jumps are short. A block that falls through to the next one stays before it, so no jump is added.
#ifndef MLCC_PLUGINS_GCC_SIZE_PLACEMENT_H
#define MLCC_PLUGINS_GCC_SIZE_PLACEMENT_H

// Returns whether the order changed. It runs right after GCC's own reordering of blocks.
bool place_blocks();

#endif
