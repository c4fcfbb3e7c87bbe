#include "integration/plugins/gcc/outline_thumb.h"

#include "integration/plugins/gcc/encodings.h"

#ifdef TARGET_THUMB2

// Interrupt handlers, naked functions and those that never return have other types. Calls to
// non-secure code get more instructions later, and those of -pg use the link register unseen.
bool thumb_function_can_outline()
{
    const unsigned long type = arm_current_func_type();
    return TARGET_THUMB2 && (type == ARM_FT_NORMAL || type == ARM_FT_INTERWORKED) && !use_cmse &&
           !crtl->profile && !fixed_regs[LR_REGNUM] &&
           cfun->machine->stack_offsets.saved_regs_mask & mask_of(LR_REGNUM);
}

// The linker turns a jump to a weak symbol that stays undefined into a no-op, after which the
// subroutine would run past its end.
bool thumb_can_tail_call(const_rtx callee)
{
    return !TARGET_LONG_CALLS && !TARGET_FDPIC && !SYMBOL_REF_WEAK(callee);
}

// GCC leaves it to the assembler to shorten loads, stores and sums with the stack pointer, and it
// counts a whole IT instruction towards each conditional one.
int thumb_bytes_of(rtx_insn *instruction)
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

#else

bool thumb_function_can_outline()
{
    return false;
}

bool thumb_can_tail_call(const_rtx)
{
    return false;
}

int thumb_bytes_of(rtx_insn *)
{
    return 0;
}

#endif
