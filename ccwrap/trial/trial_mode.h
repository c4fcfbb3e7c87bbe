/* Reads what a build of `mlcc tune`, `mlcc profile` or `mlcc-retrain` asks of the wrapper; see
 * base/trial_protocol.h. The rest of the wrapper sees only the result. */
#ifndef MLCC_CCWRAP_TRIAL_TRIAL_MODE_H
#define MLCC_CCWRAP_TRIAL_TRIAL_MODE_H

#include "ccwrap/call.h"

struct call_mode trial_mode_read(void);

#endif
