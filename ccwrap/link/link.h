/* The link with LTO, which follows the user's own link and replaces its output. */
#ifndef MLCC_CCWRAP_LINK_LINK_H
#define MLCC_CCWRAP_LINK_LINK_H

#include "ccwrap/call.h"
#include "ccwrap/link/link_inputs.h"

/* Links `command` into `output`, which is in the scratch `folder`, with LTO for as many files as
 * pass the checks of ccwrap/link/checks.h. Returns whether any do; if not, `output` is not to be
 * used. `inputs` gets the files, and the reasons for leaving some out. */
bool lto_link(struct call *call, const struct link_command *command, const char *folder,
              const char *output, struct link_inputs *inputs);

#endif
