/* The compile-time objective: which passes a function can do without. */
#ifndef MLCC_PREDICT_THRIFT_H
#define MLCC_PREDICT_THRIFT_H

#include "predict/neighbours.h"

/* The decision only turns passes off, and has no gain. */
struct prediction thrift_predict(const struct model *model, enum family family,
                                 const struct features *features);

#endif
