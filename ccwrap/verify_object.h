/* Compares what decisions make of a unit with the probe's object. That lets them turn off passes
 * that remove dead code, and keeps two promises: no new symbol is needed, and small means no
 * larger. */
#ifndef MLCC_CCWRAP_VERIFY_OBJECT_H
#define MLCC_CCWRAP_VERIFY_OBJECT_H

#include "ccwrap/call.h"

/* For each of the unit's functions, its bytes in `object`, or UINT64_MAX if it uses a symbol there
 * that it must not. */
uint64_t *verify_function_sizes(const struct call *call, const struct unit_analysis *analysis,
                                const struct object *object);

/* Whether an object made with the unit's job may stand. If not, withdraws some decisions, or all on
 * a second call, and the job must then be made again. `object` is NULL if it could not be read. */
bool verify_object(const struct call *call, const struct unit_setup *setup,
                   struct unit_analysis *analysis, const struct object *object);

#endif
