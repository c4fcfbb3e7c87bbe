/* Link-time optimisation (LTO) that a plan asks for; see docs/internals/lto.md.
 *
 * The user's command always runs first, without LTO, and so decides the exit status, the messages
 * and the side files. Afterwards a compile embeds IR in its object, and a link is repeated with
 * that IR. If either goes wrong, the output of the user's command stands. */
#ifndef MLCC_CCWRAP_LINK_LTO_H
#define MLCC_CCWRAP_LINK_LTO_H

#include "ccwrap/call.h"

/* For a link that mlcc would otherwise pass through: whether it has objects with embedded IR. If
 * so, the caller must run it as a child, and then call lto_finish(). */
bool lto_link_is_needed(struct call *call);

/* Call after the user's command has succeeded with the units' decisions. Does nothing unless a plan
 * asks for LTO. If it is interrupted, it removes the outputs that still lack LTO. */
void lto_finish(struct call *call);

#endif
