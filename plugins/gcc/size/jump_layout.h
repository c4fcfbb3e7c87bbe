// Estimates the address of each instruction of an x86 function. A jump takes two bytes if its
// target is within 128 bytes, and five or six otherwise. It is the assembler that chooses between
// those, so a wrong estimate costs bytes, and cannot make the code wrong.
#ifndef MLCC_PLUGINS_GCC_SIZE_JUMP_LAYOUT_H
#define MLCC_PLUGINS_GCC_SIZE_JUMP_LAYOUT_H

#include "plugins/gcc/gcc_rtl.h"

enum { SHORT_JUMP_BYTES = 2 };

// A label or an instruction.
struct code_item {
    rtx_insn *instruction;
    int target; // for a direct jump, the index of the item to which it goes; otherwise -1
    int address, bytes;
};

// Whether the current function is for x86, and in one piece.
bool jump_layout_is_known();
// Appends the current function's items in their order, with their addresses.
void jump_layout_read(vec<code_item> *items);
// Works out the addresses again, after targets have changed.
void jump_layout_update(vec<code_item> *items);

inline bool short_jump_reaches(int from, int to)
{
    return IN_RANGE(to - (from + SHORT_JUMP_BYTES), INT8_MIN, INT8_MAX);
}

inline int long_jump_bytes(const rtx_insn *jump)
{
    return simplejump_p(jump) ? 5 : 6;
}

#endif
