/* The compile-time objective: which passes a function can do without. */
#ifndef MLCC_PREDICT_RULES_COMPILE_TIME_H
#define MLCC_PREDICT_RULES_COMPILE_TIME_H

#include "predict/model/scores.h"

/* Returns choices that turn slow passes off: many in a function that is likely to be cold, and few
 * in any other. The prediction's `gain` is 0. */
struct prediction compile_time_predict(const struct model_input *function, enum family family);

#endif
