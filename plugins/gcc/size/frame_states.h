// Finds the instructions that run after a function's prologue has begun and before its epilogue.
#ifndef MLCC_PLUGINS_GCC_SIZE_FRAME_STATES_H
#define MLCC_PLUGINS_GCC_SIZE_FRAME_STATES_H

#include "plugins/gcc/gcc_rtl.h"

// Instructions, by their UIDs. Each has the UID of the last instruction of the prologue that runs
// before it, so those with equal values can share their unwind information.
using frame_states = hash_map<int_hash<int, -1, -2>, int>;

// It needs the control flow graph.
void frame_states_find(frame_states *states);

#endif
