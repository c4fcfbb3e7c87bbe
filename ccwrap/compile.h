/* The final compile, which writes the user's output files. It is repeated with fewer decisions for
 * as long as the plugin or the check of the object refuses some. */
#ifndef MLCC_CCWRAP_COMPILE_H
#define MLCC_CCWRAP_COMPILE_H

#include "ccwrap/plain_compile.h"

/* Runs the user's command with each unit's job, and fills in `outcome`. The compiler's messages are
 * held back, and are shown only if the result is accepted. If this returns a reason other than
 * REASON_NONE, nothing was shown, and the caller must run the plain compile. */
enum reason compile_decided(struct call *call, struct outcome *outcome);

#endif
