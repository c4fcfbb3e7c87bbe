// Thumb-2 has instructions of two bytes and of four. Most of the short ones take only r0 to r7, and
// many of those write their result to their first operand. See the ARMv7-M Architecture Reference
// Manual, "16-bit Thumb instruction encoding".
#include "plugins/gcc/size/encodings.h"

#ifdef TARGET_THUMB2

namespace
{

const register_mask low = 0xff;

bool is_core(rtx operand)
{
    return REG_P(operand) && REGNO(operand) <= LAST_ARM_REGNUM && REG_NREGS(operand) == 1;
}

bool is_constant_in(rtx operand, HOST_WIDE_INT least, HOST_WIDE_INT most)
{
    return CONST_INT_P(operand) && IN_RANGE(INTVAL(operand), least, most);
}

void add_access(rtx *value, rtx memory, bool extends_sign, vec<saving> *savings)
{
    if (!is_core(*value))
        return;
    const HOST_WIDE_INT width = GET_MODE_SIZE(GET_MODE(memory)).to_constant();
    rtx *base = &XEXP(memory, 0);
    rtx *offset = &const0_rtx;
    if (GET_CODE(*base) == PLUS) {
        offset = &XEXP(*base, 1);
        base = &XEXP(*base, 0);
    }
    if (CONSTANT_P(*base) && width == 4) {
        savings->safe_push(saving(2).with(value, low));
    } else if (!REG_P(*base)) {
        return;
    } else if (REG_P(*offset)) {
        savings->safe_push(saving(2).with(value, low).with(base, low).with(offset, low));
    } else if (!extends_sign && CONST_INT_P(*offset) && INTVAL(*offset) % width == 0) {
        if (REGNO(*base) == SP_REGNUM && width == 4 && is_constant_in(*offset, 0, 1020))
            savings->safe_push(saving(2).with(value, low));
        else if (is_constant_in(*offset, 0, 31 * width))
            savings->safe_push(saving(2).with(value, low).with(base, low));
    }
}

// For an instruction whose result replaces its first operand, or either one if it commutes.
void add_two_address(rtx *result, rtx operation, vec<saving> *savings)
{
    rtx *const first = &XEXP(operation, 0);
    rtx *const second = &XEXP(operation, 1);
    savings->safe_push(saving(2, true).with(result, low).with(first).with(second, low));
    if (COMMUTATIVE_P(operation) && REG_P(*second) && REGNO(*first) != REGNO(*second))
        savings->safe_push(saving(2, true).with(result, low).with(second).with(first, low));
}

void add_sum(rtx *result, rtx sum, vec<saving> *savings)
{
    rtx *const first = &XEXP(sum, 0);
    rtx *const second = &XEXP(sum, 1);
    if (REGNO(*first) == SP_REGNUM) {
        if (is_constant_in(*second, 0, 1020) && INTVAL(*second) % 4 == 0)
            savings->safe_push(saving(2).with(result, low));
    } else if (is_constant_in(*second, -7, 7)) {
        savings->safe_push(saving(2).with(result, low).with(first, low));
    } else if (is_constant_in(*second, -255, 255)) {
        add_two_address(result, sum, savings);
    } else if (is_core(*second)) {
        savings->safe_push(saving(2).with(result, low).with(first, low).with(second, low));
        // With two addresses, it takes any registers.
        for (rtx *const replaced : {first, second}) {
            savings->safe_push(saving(2, true).with(result).with(replaced));
            savings->safe_push(saving(-2, true)
                                   .with(result, low)
                                   .with(replaced)
                                   .with(replaced == first ? second : first, low));
        }
    }
}

void add_computation(rtx *result, rtx operation, vec<saving> *savings)
{
    const rtx_code code = GET_CODE(operation);
    rtx *const first = &XEXP(operation, 0);
    if (code == AND && GET_CODE(*first) == NOT && is_core(XEXP(*first, 0)) &&
        is_core(XEXP(operation, 1)))
        savings->safe_push(saving(2, true)
                               .with(result, low)
                               .with(&XEXP(operation, 1))
                               .with(&XEXP(*first, 0), low));
    if (!is_core(*first))
        return;
    const bool is_shift = code == ASHIFT || code == ASHIFTRT || code == LSHIFTRT;
    if (code == PLUS)
        add_sum(result, operation, savings);
    else if (code == NEG || code == NOT || code == BSWAP || code == ZERO_EXTEND ||
             code == SIGN_EXTEND || (is_shift && CONST_INT_P(XEXP(operation, 1))))
        savings->safe_push(saving(2).with(result, low).with(first, low));
    else if (code == MINUS && is_core(XEXP(operation, 1)))
        savings->safe_push(
            saving(2).with(result, low).with(first, low).with(&XEXP(operation, 1), low));
    else if ((is_shift || code == AND || code == IOR || code == XOR || code == MULT) &&
             is_core(XEXP(operation, 1)))
        add_two_address(result, operation, savings);
}

// A test of one bit becomes a shift, and a branch on zero becomes cbz if its target is near.
void add_comparison(rtx comparison, vec<saving> *savings)
{
    rtx *const first = &XEXP(comparison, 0);
    if (is_core(*first) && is_constant_in(XEXP(comparison, 1), 0, 255))
        savings->safe_push(saving(GET_CODE(comparison) == COMPARE ? 2 : 3).with(first, low));
    else if (GET_CODE(*first) == ZERO_EXTRACT && XEXP(*first, 1) == const1_rtx)
        savings->safe_push(saving(2).with(&XEXP(*first, 0), low));
    else if (GET_CODE(*first) == AND && is_core(XEXP(*first, 0)) && is_core(XEXP(*first, 1)))
        savings->safe_push(saving(2).with(&XEXP(*first, 0), low).with(&XEXP(*first, 1), low));
}

// A constant that no instruction can hold is loaded from a pool.
void add_copy(rtx *result, rtx *value, vec<saving> *savings)
{
    if (is_core(*value))
        savings->safe_push(saving(2, true).with(result).with(value));
    else if (CONST_INT_P(*value)
                 ? is_constant_in(*value, 0, 255) ||
                       !(const_ok_for_arm(INTVAL(*value)) || const_ok_for_arm(~INTVAL(*value)) ||
                         is_constant_in(*value, 0, 0xffff))
                 : CONSTANT_P(*value))
        savings->safe_push(saving(2).with(result, low));
}

} // namespace

bool encodings_are_known()
{
    return TARGET_THUMB2;
}

reg_class encodings_widen_class(reg_class present)
{
    return present == LO_REGS ? GENERAL_REGS : present;
}

void encodings_add_savings(rtx_insn *instruction, vec<saving> *savings)
{
    rtx set = CALL_P(instruction) ? NULL_RTX : main_set_of(instruction);
    if (!set)
        return;
    rtx *const result = &SET_DEST(set);
    rtx source = SET_SRC(set);
    const rtx_code code = GET_CODE(source);
    if (code == COMPARE) {
        add_comparison(source, savings);
    } else if (code == IF_THEN_ELSE && COMPARISON_P(XEXP(source, 0))) {
        add_comparison(XEXP(source, 0), savings);
        if (is_core(*result))
            for (const int arm : {1, 2})
                add_copy(result, &XEXP(source, arm), savings);
    } else if (MEM_P(*result)) {
        add_access(&SET_SRC(set), *result, false, savings);
    } else if (MEM_P(source)) {
        add_access(result, source, false, savings);
    } else if ((code == ZERO_EXTEND || code == SIGN_EXTEND) && MEM_P(XEXP(source, 0))) {
        add_access(result, XEXP(source, 0), code == SIGN_EXTEND, savings);
    } else if (!is_core(*result)) {
        return;
    } else if (COMPARISON_P(source)) {
        savings->safe_push(saving(4).with(result, low));
    } else if (UNARY_P(source) || ARITHMETIC_P(source)) {
        add_computation(result, source, savings);
    } else {
        add_copy(result, &SET_SRC(set), savings);
    }
}

#endif
