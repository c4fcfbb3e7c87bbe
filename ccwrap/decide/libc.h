/* Says when calls into the C library may be inlined. */
#ifndef MLCC_CCWRAP_DECIDE_LIBC_H
#define MLCC_CCWRAP_DECIDE_LIBC_H

#include "ccwrap/call.h"

/* Adds the knobs that need glibc to `call->reserved`, unless the unit's headers are that library's.
 */
void libc_reserve_knobs(struct call *call, const struct unit_analysis *analysis);

/* Whether `allow` or the plan's line for the file consents to -finline-stdio. */
bool libc_may_inline_stdio(const struct unit_setup *setup, const struct unit_analysis *analysis);

#endif
