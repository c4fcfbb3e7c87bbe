#ifndef MLCC_CCWRAP_PREDICT_UNIT_H
#define MLCC_CCWRAP_PREDICT_UNIT_H

#include "ccwrap/call.h"

/* Gives each of the unit's functions the model's decision for the objective, from the cache where
 * it can. Runs the probe if the effort calls for it. */
enum reason predict_unit(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis, const struct plan *plan);

#endif
