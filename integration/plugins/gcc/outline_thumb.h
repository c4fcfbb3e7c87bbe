// What outline.h needs to know of Thumb-2. For any other target, nothing can be outlined.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_OUTLINE_THUMB_H
#define MLCC_INTEGRATION_PLUGINS_GCC_OUTLINE_THUMB_H

#include "integration/plugins/gcc/gcc_rtl.h"
#include "integration/plugins/gcc/repeats.h"

const unsigned thumb_link_register = 14;
const outlining_costs thumb_costs = {4, 2};
// Templates for `asm` statements, with a label or a function as their operand.
const char *const thumb_call_template = "bl\t%l0";
const char *const thumb_return_template = "bx\tlr";
const char *const thumb_tail_call_template = "b\t%a0";

// Whether the current function is an ordinary one in Thumb-2 that saves the link register.
bool thumb_function_can_outline();
// Whether a subroutine can end by jumping to this SYMBOL_REF.
bool thumb_can_tail_call(const_rtx callee);
// An estimate of an instruction's size. A wrong one costs bytes, and cannot make the code wrong.
int thumb_bytes_of(rtx_insn *instruction);

#endif
