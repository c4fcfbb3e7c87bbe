/* Decides about a link: by the plan's line for its output, or else by the user's consent, the
 * rules and the model. */
#ifndef MLCC_CCWRAP_LINK_LINK_DECISION_H
#define MLCC_CCWRAP_LINK_LINK_DECISION_H

#include "ccwrap/link/link.h"

/* Fills in the project, the plan and the command of `link`, and returns whether there can be a
 * decision for it. It runs nothing, since most links have none. */
bool link_begin(const struct call *call, const char *output, struct link *link);

/* Sets the decision of a link that has been examined, without what is unsafe or of no use for it.
 */
void link_decide(struct call *call, struct link *link);

#endif
