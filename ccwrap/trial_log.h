/* The wrapper's part in the builds that `mlcc tune` runs. Outside one, these do nothing. */
#ifndef MLCC_CCWRAP_TRIAL_LOG_H
#define MLCC_CCWRAP_TRIAL_LOG_H

#include "ccwrap/call.h"

/* Makes a link keep its symbols, and gives it the profiling library while that is needed. */
void trial_adjust_link(struct call *call);

/* Notes what the call writes, and the build records of its units. */
void trial_log_call(const struct call *call, enum reason reason);

#endif
