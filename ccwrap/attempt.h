/* One attempt at the user's command with the units' jobs, whose messages must be the plain
 * compile's. */
#ifndef MLCC_CCWRAP_ATTEMPT_H
#define MLCC_CCWRAP_ATTEMPT_H

#include "ccwrap/plain_compile.h"

/* Holds back all that the compiler prints. `shown` gets the compile whose messages the user is to
 * see, which may be a plain one that ran for that purpose. */
enum reason attempt_run(struct call *call, struct child *shown, struct outcome *outcome);

#endif
