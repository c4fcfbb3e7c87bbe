/* What a call leaves behind: cache entries, feedback, counters and a line in the log.
 * Nothing here can fail the compile. */
#ifndef MLCC_CCWRAP_RECORD_RESULT_H
#define MLCC_CCWRAP_RECORD_RESULT_H

#include "ccwrap/compile.h"

/* Call after a compile has succeeded. Writes each unit's cache entry and feedback record. `reason`
 * is REASON_NONE if the decisions were used, or REASON_ATTEMPT_FAILED if the plain compile replaced
 * them. */
void record_unit_results(struct call *call, const struct outcome *outcome, enum reason reason);

/* Call once for every run of the wrapper, with the reason why it passed the command through or fell
 * back, if it did. Flushes and closes the cache, and updates the counters and the log. */
void record_call_result(struct call *call, enum reason reason);

#endif
