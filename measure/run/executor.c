#include "measure/run/executor.h"

#include "base/clock.h"

static bool run_build(struct child *child, void (*tick)(void *), void *context)
{
    return child_start(child) && child_wait_ticking(child, tick, context);
}

const struct executor executor = {run_build, side_run, pair_run, clock_seconds, cores_available};
