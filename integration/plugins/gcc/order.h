// A function's own order of passes. The stock sequence that it can surround or replace is the run
// of scalar passes between inlining and the loop pipeline.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_ORDER_H
#define MLCC_INTEGRATION_PLUGINS_GCC_ORDER_H

#include "integration/plugins/gcc/gcc.h"

// Adds the passes that run orders.
void order_register(const char *plugin_name);

// For the function whose passes are about to run.
void order_begin(const choices &wanted, bool needs_stock);
// Puts what ran in the place of the order and the network that were wanted. Returns the trail.
const char *order_end(choices *applied);

#endif
