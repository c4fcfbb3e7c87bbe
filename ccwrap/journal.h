/* The wrapper's part in the builds that `mlcc tune` runs. Outside one, these do nothing. */
#ifndef MLCC_CCWRAP_JOURNAL_H
#define MLCC_CCWRAP_JOURNAL_H

#include "ccwrap/call.h"

/* Makes a link keep its symbols, and gives it the profiling library while that is needed. */
void journal_adjust_link(struct call *call);

/* Adds a plan's LTO to the outputs, in any build. Then notes what the call writes, and the build
 * records of its units. For a link that it has to run itself, it does not return. */
void journal_call(struct call *call, enum reason reason);

#endif
