/* Compiles a unit under several candidates, and picks one
 * for each function from the sizes in the objects. Functions are independent, so one compile tries
 * a different candidate on each. Call these after the probe. They write their results into
 * `analysis->functions`. `undecided` has a flag for each function, which is set if it is to be
 * decided here. */
#ifndef MLCC_CCWRAP_DECIDE_CANDIDATE_COMPILES_H
#define MLCC_CCWRAP_DECIDE_CANDIDATE_COMPILES_H

#include "ccwrap/call.h"
#include "predict/model/model.h"

/* Gives each function the smallest of the candidates that the model suggests in turn, or no
 * decision if none is smaller than the probe's code. */
void candidates_compile_for_size(struct call *call, const struct unit_setup *setup,
                                 struct unit_analysis *analysis, const struct model *model,
                                 const bool *undecided);

/* For `mlcc-retrain collect`: records the size of every function under each of `candidates`, which
 * are separated by RECORD_LIST_SEPARATOR. Returns false if one is invalid or does not compile. */
bool candidates_compile_sweep(struct call *call, const struct unit_setup *setup,
                              struct unit_analysis *analysis, const char *candidates);

#endif
