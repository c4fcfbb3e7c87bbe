/* What the wrapper keeps in the cache about units and functions. */
#ifndef MLCC_CCWRAP_UNIT_CACHE_H
#define MLCC_CCWRAP_UNIT_CACHE_H

#include "ccwrap/call.h"

/* Fills in what to do with the unit, if it was analysed before and no file of it has changed. */
bool unit_cache_lookup(struct call *call, const struct unit_setup *setup, struct unit_job *job,
                       struct unit_result *result);
/* Stores an analysed unit, and its build record for `mlcc explain`. */
void unit_cache_store(struct call *call, const struct unit *unit, struct text build_record);
/* For a recalled unit whose decisions have stopped working: the next compile analyses it anew. */
void unit_cache_invalidate(struct call *call, const struct unit_setup *setup);

/* Replaces the function's record by the one stored with the model's decision, if there is one. */
bool function_cache_lookup(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis, size_t index);
void function_cache_store(struct call *call, const struct unit_setup *setup,
                          const struct unit_analysis *analysis, size_t index);

/* The model's decision for the file holds while all of its functions are unchanged. */
bool inlining_cache_lookup(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis);
void inlining_cache_store(struct call *call, const struct unit_setup *setup,
                          const struct unit_analysis *analysis);

#endif
