#include "plugins/gcc/size/outline_target.h"

#if !defined OPTION_MASK_ISA_AVX2 && !defined TARGET_THUMB2

const calling_sequence outline_calls = {};

bool outline_suits_function()
{
    return false;
}

void outline_leave_out_unsafe(frame_states *)
{
}

bool outline_can_tail_call(const_rtx)
{
    return false;
}

rtx outline_moved_pattern(rtx_insn *)
{
    return NULL_RTX;
}

int outline_bytes_of(rtx_insn *)
{
    return 0;
}

#endif
