#ifndef MLCC_EXTRACT_CALLGRAPH_H
#define MLCC_EXTRACT_CALLGRAPH_H

#include "extract/source_unit.h"

/* Folds into each function's hash those of all that it reaches, and fills in the features that
 * depend on its callers and callees. Takes time in proportion to the number of calls. */
void callgraph_propagate(struct source_unit *unit, bool cplusplus);

#endif
