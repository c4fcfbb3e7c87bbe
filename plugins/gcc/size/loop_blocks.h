// Finds the basic blocks in which a change that saves bytes and costs a cycle or two could take a
// large share of the time.
#ifndef MLCC_PLUGINS_GCC_SIZE_LOOP_BLOCKS_H
#define MLCC_PLUGINS_GCC_SIZE_LOOP_BLOCKS_H

#include "plugins/gcc/gcc_rtl.h"

// Sets of the blocks' indices, for the current function. It must be in RTL, and have its control
// flow graph.
struct loop_blocks {
    loop_blocks();

    auto_bitmap in_loops;   // of any kind, also an interpreter's that is made of computed gotos
    auto_bitmap in_kernels; // which are innermost loops without a call
};

#endif
