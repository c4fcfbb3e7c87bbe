/* The compile-time objective: which passes a function can do without. */
#ifndef MLCC_PREDICT_MODEL_COMPILE_TIME_H
#define MLCC_PREDICT_MODEL_COMPILE_TIME_H

#include "predict/model/speed.h"

/* The decision only turns passes off, and has no gain. */
struct prediction compile_time_predict(const struct model_input *function, enum family family);

#endif
