/* What the unit's model has learnt about this very code, from the user's tunes and runs. */
#ifndef MLCC_CCWRAP_DECIDE_LEARNT_H
#define MLCC_CCWRAP_DECIDE_LEARNT_H

#include "ccwrap/call.h"

/* Gives a function the decision that it won in a tune. Returns false if there is none. */
bool learnt_take_decision(const struct call *call, const struct unit_setup *setup,
                          const struct unit_analysis *analysis, struct function_record *function);
/* The share of its program's time that the function was seen to take, or 0. */
double learnt_share(const struct unit_analysis *analysis, const struct function_record *function);

/* Whether the unit was in a tune. */
bool learnt_has_tune(const struct call *call, const struct unit_setup *setup,
                     const struct unit_analysis *analysis);
/* Whether a program with this source in it was run, and whether any of its functions took time. */
bool learnt_has_run(const struct unit_setup *setup, const struct unit_analysis *analysis);
bool learnt_has_sampled_function(const struct unit_setup *setup,
                                 const struct unit_analysis *analysis);

#endif
