// Carries out -fmachine-outline, for x86-64 and Thumb-2. A sequence of instructions that a function
// has several times becomes a subroutine at the end of that function. The subroutine uses the
// function's own stack frame and its entry in the unwind tables, and no symbol is added.
#ifndef MLCC_PLUGINS_GCC_SIZE_OUTLINE_H
#define MLCC_PLUGINS_GCC_SIZE_OUTLINE_H

// Returns whether the current function can have subroutines. It needs the control flow graph.
bool outline_find_movable();
// Must follow a call of that one which returned true. Returns whether anything was outlined.
bool outline_repeats();

#endif
