/* Asks the model about a unit's functions, and about the file's inlining. */
#ifndef MLCC_CCWRAP_PREDICT_UNIT_H
#define MLCC_CCWRAP_PREDICT_UNIT_H

#include "ccwrap/call.h"

/* Writes the model's decision for the unit's objective into each record of `analysis->functions`,
 * from the function cache where it can. Runs the probe if the effort calls for it. `plan` is not
 * applied here; it only shows what is left to the model. Returns REASON_NONE, or why the call must
 * fall back. */
enum reason predict_unit(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis, const struct plan *plan);

#endif
