/* Compares the object that a unit's decisions give with the probe's object. It checks that no new
 * undefined symbol is needed, and, when the objective is size, that neither the code nor all that
 * the object puts into flash is larger. Because of the first check, decisions may turn off passes
 * that remove dead code. */
#ifndef MLCC_CCWRAP_VERIFY_VERIFY_OBJECT_H
#define MLCC_CCWRAP_VERIFY_VERIFY_OBJECT_H

#include "ccwrap/call.h"

/* Returns an array with each function's size in `object`, in bytes, plus what its jump tables have
 * gained over the probe's. The entry is UINT64_MAX if the function refers to a symbol that the
 * probe's object did not. */
uint64_t *verify_function_sizes(const struct call *call, const struct unit_analysis *analysis,
                                const struct object *object);

/* Returns true if `object`, which was compiled with the unit's job, passes. Otherwise withdraws the
 * decisions that are to blame, or all of them if it cannot tell or this is the second failure; the
 * caller must then make the job again and recompile. Pass NULL for an object that could not be
 * built or read. */
bool verify_object(const struct call *call, const struct unit_setup *setup,
                   struct unit_analysis *analysis, const struct object *object);

#endif
