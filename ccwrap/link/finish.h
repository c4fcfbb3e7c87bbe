/* What follows the user's command for the sake of the link; see docs/internals/linking.md.
 *
 * The user's command always runs first, and so decides the exit status, the messages and the side
 * files. Afterwards a compile embeds IR in its object, and a link is repeated with its decision. If
 * either goes wrong, the output of the user's command stands. */
#ifndef MLCC_CCWRAP_LINK_FINISH_H
#define MLCC_CCWRAP_LINK_FINISH_H

#include "ccwrap/call.h"

/* For a link that mlcc would otherwise pass through: whether a plan, the user's consent or its
 * objects ask for something. If so, the caller must run it as a child, and then call link_finish().
 */
bool link_may_have_decision(struct call *call);

/* Call after the user's command has succeeded with the units' decisions. If it is interrupted, it
 * removes the outputs that still lack their decisions. */
void link_finish(struct call *call);

#endif
