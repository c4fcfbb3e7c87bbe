// On x86-64, r8 to r15 need a prefix byte, unless the instruction has it anyway for its 64-bit
// operands. Some registers make an address longer, and eax makes some constants shorter.
#include "plugins/gcc/size/encodings.h"

#ifdef OPTION_MASK_ISA_AVX2

namespace
{

register_mask registers_without_prefix(machine_mode mode)
{
    const register_mask with_byte =
        mask_of(AX_REG) | mask_of(BX_REG) | mask_of(CX_REG) | mask_of(DX_REG);
    return mode == QImode
               ? with_byte
               : with_byte | mask_of(SI_REG) | mask_of(DI_REG) | mask_of(BP_REG) | mask_of(SP_REG);
}

bool has_wide_prefix(rtx set)
{
    rtx source = SET_SRC(set);
    rtx destination = SET_DEST(set);
    if (GET_CODE(source) == COMPARE)
        return GET_MODE(XEXP(source, 0)) == DImode;
    // A write to the lower half of a register clears the upper one.
    if (GET_CODE(source) == ZERO_EXTEND ||
        (REG_P(destination) && CONST_INT_P(source) && UINTVAL(source) <= UINT32_MAX))
        return false;
    return GET_MODE(destination) == DImode && !push_operand(destination, DImode) &&
           !(MEM_P(source) && pop_operand(source, DImode));
}

void add_prefix_saving(rtx_insn *instruction, vec<saving> *savings)
{
    saving no_prefix(1);
    subrtx_ptr_iterator::array_type stack;
    FOR_EACH_SUBRTX_PTR (at, stack, &PATTERN(instruction), NONCONST) {
        bool is_new = GENERAL_REG_P(**at);
        for (unsigned i = 0; is_new && i < no_prefix.count; i++)
            is_new = REGNO(*no_prefix.operands[i]) != REGNO(**at);
        if (is_new)
            no_prefix.with(*at, registers_without_prefix(GET_MODE(**at)));
    }
    savings->safe_push(no_prefix);
}

// As a base, r12 needs an index byte, and rbp and r13 need a displacement.
void add_address_savings(rtx *address, vec<saving> *savings)
{
    if (REG_P(*address))
        savings->safe_push(
            saving(1).with(address, ~(mask_of(BP_REG) | mask_of(R12_REG) | mask_of(R13_REG))));
    else if (GET_CODE(*address) == PLUS && REG_P(XEXP(*address, 0)) &&
             CONSTANT_P(XEXP(*address, 1)))
        savings->safe_push(saving(1).with(&XEXP(*address, 0), ~mask_of(R12_REG)));
}

void add_accumulator_saving(rtx operation, vec<saving> *savings)
{
    if (GET_CODE(operation) == COMPARE && GET_CODE(XEXP(operation, 0)) == AND)
        operation = XEXP(operation, 0);
    const rtx_code code = GET_CODE(operation);
    if ((code != COMPARE && code != PLUS && code != AND && code != IOR && code != XOR) ||
        !REG_P(XEXP(operation, 0)) || !CONST_INT_P(XEXP(operation, 1)))
        return;
    const HOST_WIDE_INT constant = INTVAL(XEXP(operation, 1));
    if (GET_MODE(XEXP(operation, 0)) == QImode ? constant != 0 : !IN_RANGE(constant, -128, 127))
        savings->safe_push(saving(1).with(&XEXP(operation, 0), mask_of(AX_REG)));
}

} // namespace

bool encodings_are_known()
{
    return TARGET_64BIT;
}

reg_class encodings_widen_class(reg_class present)
{
    return present;
}

void encodings_add_savings(rtx_insn *instruction, vec<saving> *savings)
{
    rtx set = main_set_of(instruction);
    const bool is_wide =
        set && !CALL_P(instruction) && !JUMP_P(instruction) && has_wide_prefix(set);
    if (!is_wide)
        add_prefix_saving(instruction, savings);
    subrtx_ptr_iterator::array_type stack;
    bool has_memory = false;
    FOR_EACH_SUBRTX_PTR (at, stack, &PATTERN(instruction), NONCONST) {
        if (MEM_P(**at) && !has_memory && GET_MODE(**at) != BLKmode) {
            has_memory = true;
            add_address_savings(&XEXP(**at, 0), savings);
        }
    }
    if (!set)
        return;
    rtx source = SET_SRC(set);
    add_accumulator_saving(source, savings);
    if (!GENERAL_REG_P(SET_DEST(set)))
        return;
    if (GENERAL_REG_P(source)) {
        const register_mask cheap = registers_without_prefix(GET_MODE(source));
        savings->safe_push(saving(3, true).with(&SET_DEST(set)).with(&SET_SRC(set)));
        if (!is_wide)
            savings->safe_push(saving(-1, true).with(&SET_DEST(set), cheap).with(&SET_SRC(set)));
    } else if (GET_CODE(source) == PLUS && REG_P(XEXP(source, 0)) &&
               (REG_P(XEXP(source, 1)) || XEXP(source, 1) == const1_rtx ||
                XEXP(source, 1) == constm1_rtx)) {
        // add, inc and dec are shorter than lea.
        savings->safe_push(saving(1, true).with(&SET_DEST(set)).with(&XEXP(source, 0)));
    } else if (GET_CODE(source) == SIGN_EXTEND && GENERAL_REG_P(XEXP(source, 0)) &&
               GET_MODE(XEXP(source, 0)) == SImode) {
        savings->safe_push(
            saving(1, true).with(&SET_DEST(set), mask_of(AX_REG)).with(&XEXP(source, 0)));
    }
}

#endif
