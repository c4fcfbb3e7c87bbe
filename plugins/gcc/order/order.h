// Runs a function's own order of passes. An order can surround or replace the stock sequence, which
// in GCC is the run of scalar passes between inlining and the loop pipeline.
#ifndef MLCC_PLUGINS_GCC_ORDER_ORDER_H
#define MLCC_PLUGINS_GCC_ORDER_ORDER_H

#include "plugins/gcc/gcc.h"

// Adds two passes to GCC's pipeline, on either side of the stock sequence, which run the orders.
// `make_step` makes the passes for PASS_JAM and PASS_TILE, which GCC does not have.
void order_register(const char *plugin_name, opt_pass *(*make_step)(size_t pass));

// Runs passes of the pass table on the current function. Call from a pass that stands where an
// order would.
void order_run_passes(std::initializer_list<const char *> names);

// Starts the order in `wanted` for the function whose passes are about to run. `needs_stock` says
// that the stock sequence may not be left out.
void order_begin(const choices &wanted, bool needs_stock);
// Call when the function is compiled. Replaces the order and the order's network in `applied` by
// the passes that really ran. Returns the trace, which lasts until the next order_begin(), or null.
const char *order_end(choices *applied);

#endif
