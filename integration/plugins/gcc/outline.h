// Carries out -fmachine-outline, for Thumb-2. A sequence of instructions that a function has
// several times becomes a subroutine at the end of that function. The subroutine runs in the
// function's own stack frame, so no symbol is added, and the stack and the unwind tables stay as
// they are.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_OUTLINE_H
#define MLCC_INTEGRATION_PLUGINS_GCC_OUTLINE_H

#include "integration/plugins/gcc/gcc.h"

// `applied` always holds the choices of the function whose passes are running. The choice is taken
// out of it where nothing is outlined.
void outline_register(const char *plugin_name, choices *applied);

#endif
