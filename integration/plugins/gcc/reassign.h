// Carries out -freassign-registers. GCC's register allocator counts the cost of copies and spills,
// but not that some registers make an instruction longer. This pass moves values between the
// registers that the function may use anyway, so that the instructions get shorter. It adds no
// instruction, and does not change the stack frame.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_REASSIGN_H
#define MLCC_INTEGRATION_PLUGINS_GCC_REASSIGN_H

#include "integration/plugins/gcc/gcc.h"

// `applied` always holds the choices of the function whose passes are running. The choice is taken
// out of it where no register changes.
void reassign_register(const char *plugin_name, choices *applied);

#endif
