/* What every function gets for size, whatever the model predicts. */
#ifndef MLCC_CCWRAP_SIZE_DEFAULTS_H
#define MLCC_CCWRAP_SIZE_DEFAULTS_H

#include "ccwrap/call.h"
#include "predict/model/size_target.h"

/* These need no prediction, since the plugin counts what each change saves before it makes it. */
static inline void size_defaults_add(const struct call *call, struct choices *choices)
{
    if (call->toolchain.family != FAMILY_GCC || !call->toolchain.plugin)
        return;
    choices->of[KNOB_REASSIGN_REGISTERS] = 1;
    if (size_target_of(call->toolchain.name) == SIZE_GCC_THUMB)
        choices->of[KNOB_MACHINE_OUTLINE] = 1;
}

#endif
