// Counts the model's IR features of a function; extract/schema.h lists them.
#ifndef MLCC_PLUGINS_GCC_FEATURES_IR_FEATURES_H
#define MLCC_PLUGINS_GCC_FEATURES_IR_FEATURES_H

#include "plugins/gcc/gcc.h"

// Adds the IR features of a function in SSA form to `values`, changing nothing in the function.
// Debug statements do not count, so -g makes no difference.
void ir_features_read(function *body, features *values);

#endif
