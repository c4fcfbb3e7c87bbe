#ifndef MLCC_CCWRAP_DECIDE_H
#define MLCC_CCWRAP_DECIDE_H

#include "ccwrap/call.h"

/* Analyses a unit that the cache does not know, and decides about it. The user's
 * flags and attributes come first, then the plan, then the model. */
enum reason unit_decide(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis);

#endif
