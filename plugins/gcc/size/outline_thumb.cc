#include "plugins/gcc/size/outline_target.h"

#include "plugins/gcc/size/encodings.h"
#include "plugins/gcc/size/link_register.h"

#ifdef TARGET_THUMB2

const calling_sequence outline_calls = {{4, 2, false}, "bl\t%a0", "b\t%a0", "bx\tlr", false};

// Interrupt handlers, naked functions and those that never return have other types. Calls to
// non-secure code get more instructions later.
bool outline_suits_function()
{
    const unsigned long type = arm_current_func_type();
    return TARGET_THUMB2 && (type == ARM_FT_NORMAL || type == ARM_FT_INTERWORKED) && !use_cmse &&
           !fixed_regs[LR_REGNUM] &&
           cfun->machine->stack_offsets.saved_regs_mask & mask_of(LR_REGNUM);
}

void outline_leave_out_unsafe(frame_states *movable)
{
    auto_bitmap live;
    link_register_find_live(LR_REGNUM, live);
    bitmap_iterator at;
    unsigned uid;
    EXECUTE_IF_SET_IN_BITMAP (live, 0, uid, at)
        movable->remove(static_cast<int>(uid));
}

// The linker turns a jump to a weak symbol that stays undefined into a no-op, after which the
// subroutine would run past its end.
bool outline_can_tail_call(const_rtx callee)
{
    return !TARGET_LONG_CALLS && !TARGET_FDPIC && !SYMBOL_REF_WEAK(callee);
}

// The link register and the program counter have other values in a subroutine.
rtx outline_moved_pattern(rtx_insn *instruction)
{
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (at, stack, PATTERN(instruction), ALL)
        if (*at && REG_P(*at) && END_REGNO(*at) > LR_REGNUM && REGNO(*at) <= PC_REGNUM)
            return NULL_RTX;
    return copy_insn(PATTERN(instruction));
}

// GCC leaves it to the assembler to shorten loads, stores and sums with the stack pointer, and it
// counts a whole IT instruction towards each conditional one.
int outline_bytes_of(rtx_insn *instruction)
{
    const int most = get_attr_length(instruction);
    if (GET_CODE(PATTERN(instruction)) == COND_EXEC)
        return most / 2;
    if (most != 4 || !(contains_mem_rtx_p(PATTERN(instruction)) ||
                       reg_mentioned_p(stack_pointer_rtx, PATTERN(instruction))))
        return most;
    auto_vec<saving> savings;
    encodings_add_savings(instruction, &savings);
    for (const saving &it : savings) {
        bool holds = !it.tied;
        for (unsigned i = 0; i < it.count; i++)
            holds &= (it.registers[i] & mask_of(REGNO(*it.operands[i]))) != 0;
        if (holds)
            return 2;
    }
    return most;
}

#endif
