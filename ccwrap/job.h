#ifndef MLCC_CCWRAP_JOB_H
#define MLCC_CCWRAP_JOB_H

#include "ccwrap/call.h"

/* Writes the unit's job from its records. It stays empty if nothing is to change. */
void job_write(const struct call *call, struct unit *unit);

#endif
