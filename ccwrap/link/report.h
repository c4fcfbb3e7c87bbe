/* Tells `mlcc explain` and `mlcc tune` which files a link left out of LTO, and why. */
#ifndef MLCC_CCWRAP_LINK_REPORT_H
#define MLCC_CCWRAP_LINK_REPORT_H

#include "ccwrap/call.h"
#include "ccwrap/link/link_inputs.h"

/* Lets a later link find the unit's build record from its IR, which holds no path of its own. */
void lto_report_compile(struct call *call, const struct unit_setup *setup,
                        const struct embedded_ir *ir);

/* Updates the notes in the build records of the inputs, and the log of a tune if one is running.
 * `output` is the link's, as the user named it. */
void lto_report_link(struct call *call, const struct link_inputs *inputs, const char *output);

#endif
