// Finds the functions that common/exclusions.h has a cause for, and those that they could be
// inlined into. This goes by the calls as the source has them, because after inlining a few folded
// instructions may be all that is left.
#ifndef MLCC_PLUGINS_GCC_SAFETY_EXCLUSIONS_H
#define MLCC_PLUGINS_GCC_SAFETY_EXCLUSIONS_H

#include "plugins/gcc/gcc.h"

// Marks those functions. Call before any inlining. The marks last until an LTO link. Fails the
// compile if the job has a decision for the whole file that would change excluded code.
void exclusions_mark();

// Why the function must stay as it is, or null. Call when inlining is over.
const char *exclusions_reason(tree function);

#endif
