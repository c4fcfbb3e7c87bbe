// A function's own order of passes. The stock sequence that it can surround or replace is the run
// of scalar passes between inlining and the loop pipeline.
#ifndef MLCC_INTEGRATION_GCC_ORDER_H
#define MLCC_INTEGRATION_GCC_ORDER_H

#include "integration/gcc/gcc.h"

// Adds the passes that run orders.
void order_register(const char *plugin_name);

// Sets the order for the function whose passes are about to run. Takes out the passes that this
// version of GCC lacks.
void order_begin(order *wanted);

#endif
