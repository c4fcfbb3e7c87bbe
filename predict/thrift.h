/* The compile-time objective: which passes a function can do without. */
#ifndef MLCC_PREDICT_THRIFT_H
#define MLCC_PREDICT_THRIFT_H

#include "predict/speed.h"

/* The decision only turns passes off, and has no gain. */
struct prediction thrift_predict(const struct sighting *function, enum family family);

#endif
