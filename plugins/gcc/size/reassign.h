// Carries out -freassign-registers. GCC's register allocator counts the cost of copies and spills,
// but not that some registers make an instruction longer. This pass moves values between the
// registers that the function may use anyway, so that the instructions get shorter. It adds no
// instruction, and does not change the stack frame.
#ifndef MLCC_PLUGINS_GCC_SIZE_REASSIGN_H
#define MLCC_PLUGINS_GCC_SIZE_REASSIGN_H

// Returns whether any register of the current function changed.
bool reassign_registers();

#endif
