/* With no plugin for the compiler, one decision covers the file and goes on the command line. */
#ifndef MLCC_CCWRAP_WITHOUT_PLUGIN_H
#define MLCC_CCWRAP_WITHOUT_PLUGIN_H

#include "ccwrap/call.h"

/* Takes the decision of the function with most to gain, unless some function must stay as it is.
 * Rewrites every function's record to match. */
void unit_decide_whole_file(struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis);

#endif
