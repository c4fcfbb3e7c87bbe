/* With no plugin for the compiler, one decision covers the file and goes on the command line. */
#ifndef MLCC_CCWRAP_DECIDE_WITHOUT_PLUGIN_H
#define MLCC_CCWRAP_DECIDE_WITHOUT_PLUGIN_H

#include "ccwrap/call.h"

/* Gives every function's record the same decision: one that the plan pins, or else that of the
 * function with the most to gain. If any code in the file must stay as it is, no function gets a
 * decision. */
void unit_decide_whole_file(struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis);

#endif
