/* Brings a unit's decisions into line with what the compile really did. */
#ifndef MLCC_CCWRAP_RECORD_APPLIED_H
#define MLCC_CCWRAP_RECORD_APPLIED_H

#include "ccwrap/plain_compile.h"

void applied_take_outcome(struct call *call, struct unit *unit, const struct outcome *outcome);

#endif
