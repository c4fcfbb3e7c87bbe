// On x86-64 a call writes its return address below the stack pointer, and so a subroutine finds
// the function's stack frame eight bytes further from it.
#include "plugins/gcc/size/outline_target.h"

#ifdef OPTION_MASK_ISA_AVX2

const calling_sequence outline_calls = {{5, 1, true}, "call\t%P0", "jmp\t%P0", "ret", true};

bool outline_suits_function()
{
    const machine_function *const machine = cfun->machine;
    // A prologue that saves registers with moves may do so before it has made room for them.
    const bool keeps_data_below_stack_pointer = machine->frame.red_zone_size > 0 ||
                                                machine->frame.save_regs_using_mov ||
                                                machine->frame.nsseregs > 0;
    const bool returns_plainly =
        machine->function_return_type == indirect_branch_keep && ix86_harden_sls == harden_sls_none;
    // The tools that check a kernel's code go by the calls that they see.
    const bool is_in_ordinary_program = ix86_cmodel == CM_SMALL || ix86_cmodel == CM_SMALL_PIC;
    // In a function that makes no call, a subroutine's return address would add to the stack that
    // GCC has already reported.
    const bool adds_to_reported_stack = crtl->is_leaf && (flag_stack_usage || flag_callgraph_info ||
                                                          warn_stack_usage < HOST_WIDE_INT_MAX);
    return TARGET_LP64 && !adds_to_reported_stack && !keeps_data_below_stack_pointer &&
           returns_plainly && is_in_ordinary_program;
}

// In a function that suits, nothing lies below the stack pointer until the epilogue.
void outline_leave_out_unsafe(frame_states *)
{
}

// Without a PLT, a call takes its callee's address from memory.
bool outline_can_tail_call(const_rtx callee)
{
    const_tree declaration = SYMBOL_REF_DECL(callee);
    return SYMBOL_REF_LOCAL_P(callee) ||
           (flag_plt && !(declaration && lookup_attribute("noplt", DECL_ATTRIBUTES(declaration))));
}

// What an x87 instruction pops is in its notes, and so is no part of the pattern.
rtx outline_moved_pattern(rtx_insn *instruction)
{
    bool uses_stack_pointer = false;
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (at, stack, PATTERN(instruction), NONCONST) {
        const_rtx part = *at;
        if (!part || !REG_P(part))
            continue;
        if (STACK_REG_P(part) || (REGNO(part) == SP_REG && GET_MODE(part) != DImode))
            return NULL_RTX;
        uses_stack_pointer |= REGNO(part) == SP_REG;
    }
    rtx moved = copy_insn(PATTERN(instruction));
    if (!uses_stack_pointer)
        return moved;
    // A copy of the stack pointer becomes a lea. Any other instruction must stay of its kind.
    const bool is_copy = GET_CODE(moved) == SET && REG_P(SET_DEST(moved)) && REG_P(SET_SRC(moved));
    moved = simplify_replace_rtx(moved, stack_pointer_rtx,
                                 plus_constant(DImode, stack_pointer_rtx, UNITS_PER_WORD));
    rtx_insn *const trial = make_insn_raw(moved);
    return !insn_invalid_p(trial, false) && (is_copy || INSN_CODE(trial) == INSN_CODE(instruction))
               ? moved
               : NULL_RTX;
}

int outline_bytes_of(rtx_insn *instruction)
{
    return get_attr_length(instruction);
}

#endif
