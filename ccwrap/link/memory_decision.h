/* Decides which allocator a program gets, and whether it gets huge pages. */
#ifndef MLCC_CCWRAP_LINK_MEMORY_DECISION_H
#define MLCC_CCWRAP_LINK_MEMORY_DECISION_H

#include "ccwrap/link/link.h"

/* With `consent`, the model chooses among what that allows. With NULL, the link's decision already
 * has the plan's choices. Either way, what would be unsafe is left out, and an allocator is found.
 */
void memory_decide(struct call *call, struct link *link, const struct consent *consent);

#endif
