/* What a compile leaves behind for each unit: its cache entry and its feedback record. Nothing here
 * can fail the compile. */
#ifndef MLCC_CCWRAP_RECORD_UNIT_RECORDS_H
#define MLCC_CCWRAP_RECORD_UNIT_RECORDS_H

#include "ccwrap/plain_compile.h"

/* Call after a compile has succeeded. Writes each unit's cache entry and feedback record. `reason`
 * is REASON_NONE if the decisions were used, or REASON_ATTEMPT_FAILED if the plain compile replaced
 * them. */
void record_unit_results(struct call *call, const struct outcome *outcome, enum reason reason);

#endif
