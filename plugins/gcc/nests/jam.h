// Runs plugins/common/nests/jam.h when GCC has moved invariants out of loops, and before it makes
// their iterations depend on each other by reusing loads; or else where an order of passes says.
#ifndef MLCC_PLUGINS_GCC_NESTS_JAM_H
#define MLCC_PLUGINS_GCC_NESTS_JAM_H

#include "plugins/gcc/gcc.h"

// A new pass for the step PASS_JAM or PASS_TILE of an order.
opt_pass *jam_make_step(size_t pass);

// Call when a function is done. Removes from `applied` what had no effect. Returns the trace of its
// nest, which lasts until the next call; or null.
const char *jam_end(choices *applied);

#endif
