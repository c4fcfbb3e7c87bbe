/* Builds the speed model's input for one of a unit's functions. */
#ifndef MLCC_CCWRAP_DECIDE_MODEL_INPUT_H
#define MLCC_CCWRAP_DECIDE_MODEL_INPUT_H

#include "ccwrap/call.h"
#include "predict/model/model.h"
#include "predict/model/scores.h"

/* The input has the function's features, and its share of the run time if a tune has measured that.
 * `model` must have a speed model for this compiler and level. */
static inline struct model_input model_input_for(const struct call *call, const struct model *model,
                                                 enum base_level base,
                                                 const struct function_record *function)
{
    struct tuned_override seen = {0};
    tuned_overrides_find(&model->tuned_overrides,
                         tuned_override_key(function->name, function->hash), &seen);
    const struct features features = function_record_portable_features(function);
    return model_input_make(&model->speeds[base][call->toolchain.family], &features, seen.share);
}

#endif
