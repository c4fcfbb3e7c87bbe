/* What a call leaves behind: cache entries, feedback, counters and a line in the log.
 * Nothing here can fail the compile. */
#ifndef MLCC_CCWRAP_RECORD_RESULT_H
#define MLCC_CCWRAP_RECORD_RESULT_H

#include "ccwrap/compile.h"

/* After a successful compile: with the decisions, or without them for REASON_ATTEMPT_FAILED. */
void record_unit_results(struct call *call, const struct outcome *outcome, enum reason reason);

/* Once for every call. Closes the cache. */
void record_call_result(struct call *call, enum reason reason);

#endif
