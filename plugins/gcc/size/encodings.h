// Which choices of registers give an instruction a shorter encoding. This is an estimate, which
// only guides reassign.cc: a wrong answer costs bytes, and cannot make the code wrong.
#ifndef MLCC_PLUGINS_GCC_SIZE_ENCODINGS_H
#define MLCC_PLUGINS_GCC_SIZE_ENCODINGS_H

#include "plugins/gcc/gcc_rtl.h"

// A bit for each of the first 64 hard registers, which is where the general ones are.
using register_mask = uint64_t;

inline register_mask mask_of(unsigned number)
{
    return number < 64 ? register_mask{1} << number : 0;
}

// The instruction is `bytes` shorter if each operand is in one of its `registers`, and if the first
// two are in the same register where they are `tied`. A number below zero takes back what the
// instruction's other savings would count twice.
struct saving {
    enum { MOST_OPERANDS = 4 };

    int bytes;
    bool tied;
    unsigned count;
    rtx *operands[MOST_OPERANDS]; // the places of REGs in the instruction
    register_mask registers[MOST_OPERANDS];

    explicit saving(int bytes_saved, bool ties = false) : bytes(bytes_saved), tied(ties), count(0)
    {
    }

    saving &with(rtx *operand, register_mask wanted = ~register_mask{0})
    {
        if (REG_P(*operand) && count < MOST_OPERANDS) {
            operands[count] = operand;
            registers[count++] = wanted;
        }
        return *this;
    }
};

// The one SET of an instruction that does not set the flags, or else the one that does; or null.
inline rtx main_set_of(rtx_insn *instruction)
{
    rtx pattern = PATTERN(instruction);
    if (GET_CODE(pattern) != PARALLEL)
        return GET_CODE(pattern) == SET ? pattern : NULL_RTX;
    rtx found = NULL_RTX;
    for (int i = 0; i < XVECLEN(pattern, 0); i++) {
        rtx part = XVECEXP(pattern, 0, i);
        if (GET_CODE(part) == SET &&
            (!found || GET_MODE_CLASS(GET_MODE(SET_DEST(found))) == MODE_CC))
            found = part;
    }
    return found;
}

// These three are in encodings_x86.cc, encodings_thumb.cc or encodings_other.cc, by the target.

// Whether the current function is compiled to an instruction set that the others know.
bool encodings_are_known();
// The class that an operand may be moved within, if the instruction's present alternative gives it
// the class `present`.
reg_class encodings_widen_class(reg_class present);
void encodings_add_savings(rtx_insn *instruction, vec<saving> *savings);

#endif
