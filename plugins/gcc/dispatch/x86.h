// The parts of dispatching that need GCC's x86 back end: the AVX2 target, and the assembly that
// chooses a version. For any other back end, no version is possible.
#ifndef MLCC_PLUGINS_GCC_DISPATCH_X86_H
#define MLCC_PLUGINS_GCC_DISPATCH_X86_H

#include "plugins/gcc/gcc.h"

// Whether the current function's target and calling convention allow an AVX2 version.
bool dispatch_x86_is_possible();
// The current function's target with AVX2 added.
tree dispatch_x86_target();

// Starts the current function with the test that jumps to `version`. Call when its instructions
// are final.
void dispatch_x86_insert_jump(tree version);
// The most bytes of stack that the test takes, with the function's own return address.
int dispatch_x86_test_stack();
// Writes the byte and the routine that a unit's tests share. Call once, at the end of the unit.
void dispatch_x86_write_detector();

#endif
