/* Asks the model about a unit's functions, and about the file's inlining. */
#ifndef MLCC_CCWRAP_DECIDE_PREDICT_UNIT_H
#define MLCC_CCWRAP_DECIDE_PREDICT_UNIT_H

#include "ccwrap/call.h"

/* Writes the model's decision for the unit's objective into each record of `analysis->functions`,
 * from the function cache where it can, and runs the probe if that is needed. Or else it sets
 * `analysis->asks`, and leaves the functions to be decided during the compile. The plan is not
 * applied here. Returns REASON_NONE, or why the call must fall back. */
enum reason predict_unit(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis);

#endif
