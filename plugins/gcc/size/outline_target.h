// What outline.cc needs to know of an instruction set. The definitions are in outline_x86.cc,
// outline_thumb.cc or outline_other.cc, by the target.
#ifndef MLCC_PLUGINS_GCC_SIZE_OUTLINE_TARGET_H
#define MLCC_PLUGINS_GCC_SIZE_OUTLINE_TARGET_H

#include "plugins/gcc/size/frame_states.h"
#include "plugins/gcc/size/repeats.h"

struct calling_sequence {
    outlining_costs costs;
    // Templates for `asm` statements. The operand of a call is the SYMBOL_REF of its callee.
    const char *call_template, *tail_call_template, *return_template;
    // A call puts its return address on the stack. To an unwinder, a subroutine is then like a
    // function without a prologue. Otherwise it is like a part of its caller.
    bool pushes_return_address;
};

extern const calling_sequence outline_calls;

bool outline_suits_function();
// Takes out the instructions before which a call would overwrite something. It needs the control
// flow graph.
void outline_leave_out_unsafe(frame_states *movable);
// Whether a subroutine can end by jumping to this SYMBOL_REF.
bool outline_can_tail_call(const_rtx callee);
// A new pattern that does in a subroutine what the instruction, which is no call, does where it
// is; or null if there is none.
rtx outline_moved_pattern(rtx_insn *instruction);
// An estimate of an instruction's size. A wrong one costs bytes, and cannot make the code wrong.
int outline_bytes_of(rtx_insn *instruction);

#endif
