/* `effort = thorough`: compiles candidates, and picks for each function from the objects. Functions
 * are independent, so one compile tries a different candidate on each. */
#ifndef MLCC_CCWRAP_TRIAL_COMPILE_H
#define MLCC_CCWRAP_TRIAL_COMPILE_H

#include "ccwrap/call.h"
#include "predict/model/model.h"

/* `open` has a flag for each function: whether it is still to be decided. Each gets the smallest of
 * the candidates that the model suggests in turn, or stays as it is. */
void trial_compile_for_size(struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis, const struct model *model,
                            const bool *needs_trial);

/* Each gets the one of the model's best few candidates that is worth most at its true size. */
void trial_compile_for_speed(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis, const struct model *model,
                             const bool *needs_trial);

/* For a collection: notes the size of every function under each candidate of a list. */
bool trial_compile_sweep(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis, const char *candidates);

#endif
