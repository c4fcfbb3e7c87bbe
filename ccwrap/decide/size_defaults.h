/* What every function gets for size, whatever the model predicts. */
#ifndef MLCC_CCWRAP_DECIDE_SIZE_DEFAULTS_H
#define MLCC_CCWRAP_DECIDE_SIZE_DEFAULTS_H

#include "ccwrap/call.h"
#include "predict/model/size_target.h"

/* These need no prediction, since the plugin counts what each change saves before it makes it. */
static inline void size_defaults_add(const struct call *call, struct choices *choices)
{
    if (call->toolchain.plugin)
        size_target_add_own_passes(size_target_of(call->toolchain.name), choices);
}

#endif
