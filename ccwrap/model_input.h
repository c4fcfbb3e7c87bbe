/* Shows one of a unit's functions to the model. */
#ifndef MLCC_CCWRAP_MODEL_INPUT_H
#define MLCC_CCWRAP_MODEL_INPUT_H

#include "ccwrap/call.h"
#include "predict/model/model.h"
#include "predict/model/speed.h"

/* The model must have a part for speed with this compiler. */
static inline struct sighting sight_function(const struct call *call, const struct model *model,
                                             const struct function_record *function)
{
    struct lesson seen = {0};
    lessons_find(&model->lessons, lesson_key(function->name, function->hash), &seen);
    const struct features features = function_record_portable_features(function);
    return speed_sight(&model->speeds[call->toolchain.family], &features, seen.share);
}

#endif
