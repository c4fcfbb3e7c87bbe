/* The wrapper's entries in the decision cache. A unit's entry holds its finished job, and is valid
 * while the source and all its headers are unchanged. A function's entry holds the model's
 * decision, and survives edits to other functions. Each lookup returns true on a hit. */
#ifndef MLCC_CCWRAP_UNIT_CACHE_H
#define MLCC_CCWRAP_UNIT_CACHE_H

#include "ccwrap/call.h"

/* On a hit, fills in `job` and `result`. Needs the key from unit_make_key(). */
bool unit_cache_lookup(struct call *call, const struct unit_setup *setup, struct unit_job *job,
                       struct unit_result *result);
/* Stores the unit's job, and the text of its build record for `mlcc explain`. The job is not stored
 * if one of the unit's files changed during the call, or if `call->run_failed` is set. */
void unit_cache_store(struct call *call, const struct unit *unit, struct text build_record);
/* Drops the unit's entry, so that the next compile analyses it again. This is for cached decisions
 * that have stopped working. */
void unit_cache_invalidate(struct call *call, const struct unit_setup *setup);

/* These load and store the record of one of the unit's functions, by its name and hash. */
bool function_cache_lookup(struct call *call, const struct unit_setup *setup,
                           const struct unit_analysis *analysis, struct function_record *function);
void function_cache_store(struct call *call, const struct unit_setup *setup,
                          const struct unit_analysis *analysis,
                          const struct function_record *function);

#endif
