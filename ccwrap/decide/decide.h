/* Decides how to compile a unit that is not in the cache. */
#ifndef MLCC_CCWRAP_DECIDE_DECIDE_H
#define MLCC_CCWRAP_DECIDE_DECIDE_H

#include "ccwrap/call.h"

/* Fills in `analysis`, which starts as zeros but for its `rounding`: reads the plan and the source,
 * and gives the file and each function a decision. The user's flags and attributes take precedence,
 * then the plan, then the model. Returns REASON_NONE, or why the call must fall back to the plain
 * compile. */
enum reason unit_decide(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis);

/* Decides about a function that the plugin asks about, and adds it to `analysis->asked`. Returns
 * NULL if its IR features, which are numbers separated by commas, cannot be read. */
const struct function_record *unit_decide_function(struct call *call,
                                                   const struct unit_setup *setup,
                                                   struct unit_analysis *analysis, const char *name,
                                                   const char *ir_features, bool has_counts);

#endif
