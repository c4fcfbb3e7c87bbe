// Hides from GCC which math function a call is to. No pass can then fold or merge such calls, so
// their results are the library's however the code around them is inlined.
#ifndef MLCC_PLUGINS_GCC_SAFETY_OPAQUE_MATH_H
#define MLCC_PLUGINS_GCC_SAFETY_OPAQUE_MATH_H

#include "plugins/gcc/gcc.h"

// What the statement calls, if that is a math function that GCC knows, or one that sets the
// rounding mode.
math_kind math_kind_of_call(const gimple *statement);

// Whether opaque_math_apply() would change the call.
bool opaque_math_covers(const gcall *call);

// Changes those calls in the whole unit, but for the functions that are spared. Call when every
// function is in SSA form and none has been inlined.
void opaque_math_apply(bool (*is_spared)(tree function));

#endif
