/* What the rules and the model say about one function. */
#ifndef MLCC_CCWRAP_DECIDE_PREDICT_FUNCTION_H
#define MLCC_CCWRAP_DECIDE_PREDICT_FUNCTION_H

#include "ccwrap/call.h"
#include "predict/rules/speed.h"

/* The arguments of predict/rules/speed.h, for a unit whose model is loaded. */
struct speed_context speed_context_for(const struct call *call, const struct unit_setup *setup,
                                       const struct unit_analysis *analysis);
struct speed_evidence speed_evidence_for(const struct unit_analysis *analysis,
                                         const struct function_record *function);

/* Adds what every function gets for size. These passes need no prediction, since the plugin counts
 * what each change saves before it makes it. */
void size_defaults_add(const struct call *call, struct choices *choices);

/* Why the model can say nothing for the unit's objective and compiler, or NULL. */
const char *predict_missing_model(const struct call *call, const struct unit_setup *setup,
                                  const struct unit_analysis *analysis);

/* Writes the decision for the unit's objective into the function's record. */
void predict_function(const struct call *call, const struct unit_setup *setup,
                      const struct unit_analysis *analysis, struct function_record *function);

/* The same for a function that the plugin asks about, by way of the function cache. */
void predict_asked_function(struct call *call, const struct unit_setup *setup,
                            const struct unit_analysis *analysis, bool has_counts,
                            struct function_record *function);

#endif
