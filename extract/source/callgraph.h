/* Propagates hashes and features along the call graph of one translation unit. */
#ifndef MLCC_EXTRACT_SOURCE_CALLGRAPH_H
#define MLCC_EXTRACT_SOURCE_CALLGRAPH_H

#include "extract/source/source_unit.h"

/* Mixes into each function's hash the hashes of all functions that it calls, however indirectly,
 * and fills in the features that depend on its callers and callees. Works on the unit's
 * `definitions` for C++, and on its `functions` for C. Takes time in proportion to the number of
 * calls. */
void callgraph_propagate(struct source_unit *unit, bool cplusplus);

#endif
