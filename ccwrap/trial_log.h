/* The wrapper's part in the builds that `mlcc tune` runs; see base/trial_protocol.h. Outside such a
 * build, these do nothing. */
#ifndef MLCC_CCWRAP_TRIAL_LOG_H
#define MLCC_CCWRAP_TRIAL_LOG_H

#include "ccwrap/call.h"

/* If the call is a link, removes its options to strip symbols, so that samples can be traced to
 * functions. In a build for a PGO run, also adds the library that writes profiles. */
void trial_adjust_link(struct call *call);

/* Appends to the tune's trial log the files that the call writes, its outcome `reason`, and the
 * build records of its units. */
void trial_log_call(const struct call *call, enum reason reason);

#endif
