// Lets a network set the priorities by which the scheduler picks among the instructions that are
// ready. The scheduler keeps every dependence itself, so any network gives a legal schedule.
#ifndef MLCC_PLUGINS_GCC_ORDER_SCHEDULE_H
#define MLCC_PLUGINS_GCC_ORDER_SCHEDULE_H

#include "plugins/gcc/gcc.h"

// Uses a copy of `wanted` for the function whose passes are about to run. Clears `wanted` if no
// scheduling pass will run, so that it is not reported as applied.
void schedule_begin(network *wanted);

#endif
