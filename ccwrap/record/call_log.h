/* What every call leaves behind: counters, and a line in each log. This cannot fail the compile. */
#ifndef MLCC_CCWRAP_RECORD_CALL_LOG_H
#define MLCC_CCWRAP_RECORD_CALL_LOG_H

#include "ccwrap/call.h"

/* Call once for every run of the wrapper, with the reason why it passed the command through or fell
 * back, if it did. Flushes and closes the cache, and updates the counters and the log. */
void record_call_result(struct call *call, enum reason reason);

#endif
