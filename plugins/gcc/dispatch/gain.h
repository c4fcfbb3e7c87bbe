// Judges from what the vectoriser does to the current function whether AVX2 would pay.
#ifndef MLCC_PLUGINS_GCC_DISPATCH_GAIN_H
#define MLCC_PLUGINS_GCC_DISPATCH_GAIN_H

#include "plugins/gcc/gcc.h"

// Whether the function is small enough to have a second version.
bool dispatch_gain_is_small_enough();
// Notes the work in each loop. Call before if-conversion, which makes copies of loops.
void dispatch_gain_read_scalar();
// Notes which loops the target of the function `version` can vectorise. Call after if-conversion.
void dispatch_gain_try_loops(tree version);
// Call when the loops have been vectorised.
bool dispatch_gain_pays();

#endif
