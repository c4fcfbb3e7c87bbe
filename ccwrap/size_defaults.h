/* What every function gets for size, whatever the model predicts. */
#ifndef MLCC_CCWRAP_SIZE_DEFAULTS_H
#define MLCC_CCWRAP_SIZE_DEFAULTS_H

#include "ccwrap/call.h"

/* Reassigning registers takes no guess: the plugin counts what it saves. */
static inline void size_defaults_add(const struct call *call, struct choices *choices)
{
    if (call->toolchain.family == FAMILY_GCC && call->toolchain.plugin)
        choices->of[KNOB_REASSIGN_REGISTERS] = 1;
}

#endif
