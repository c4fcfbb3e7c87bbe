/* Tells a tune which files its plain build reads, so that it can notice when one of them changes.
 */
#ifndef MLCC_CCWRAP_TRIAL_TRIAL_INPUTS_H
#define MLCC_CCWRAP_TRIAL_TRIAL_INPUTS_H

#include "ccwrap/call.h"

/* Appends the call's compiler, sources, headers and libraries to the file that
 * base/trial_protocol.h describes. Does nothing unless a tune has asked for them. `reason` is the
 * call's outcome. */
void trial_inputs_record(const struct call *call, enum reason reason);
/* Tells the tune that this link is made without the user's option to strip. */
void trial_record_unstripped(void);

#endif
