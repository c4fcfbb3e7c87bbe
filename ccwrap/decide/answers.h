/* Answers the plugin while the compiler runs. When inlining is over, the plugin sends each
 * function's IR features and waits for its options; see predict/protocol/plugin_protocol.h. So a
 * unit needs only one compile. The answers are kept in the unit's job, so a cached job gives the
 * same ones without the model. */
#ifndef MLCC_CCWRAP_DECIDE_ANSWERS_H
#define MLCC_CCWRAP_DECIDE_ANSWERS_H

#include "ccwrap/call.h"

/* Has child_wait() answer the plugin that plugin_attach() has given to `child`, if it asks. */
void answers_attach(struct call *call, struct child *child);

#endif
