#include "plugins/gcc/size/jump_layout.h"

bool jump_layout_is_known()
{
#ifdef OPTION_MASK_ISA_AVX2
    return !crtl->has_bb_partition;
#else
    return false;
#endif
}

static bool is_direct_jump(const rtx_insn *instruction)
{
    return JUMP_P(instruction) && onlyjump_p(instruction) && JUMP_LABEL(instruction) &&
           LABEL_P(JUMP_LABEL(instruction)) &&
           (simplejump_p(instruction) || any_condjump_p(instruction));
}

// GCC takes each line of an `asm` statement for the longest instruction. Most are the outliner's
// calls.
static int estimated_bytes(rtx_insn *instruction)
{
    const int longest = 16, of_call = 5;
    if (LABEL_P(instruction))
        return 0;
    const int bytes = get_attr_length(instruction);
    return asm_noperands(PATTERN(instruction)) >= 0 ? bytes / longest * of_call : bytes;
}

void jump_layout_read(vec<code_item> *items)
{
    hash_map<rtx, int> labels;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at)) {
        if (LABEL_P(at))
            labels.put(at, static_cast<int>(items->length()));
        if (LABEL_P(at) || NONDEBUG_INSN_P(at))
            items->safe_push({at, -1, 0, is_direct_jump(at) ? 0 : estimated_bytes(at)});
    }
    for (code_item &it : *items)
        if (is_direct_jump(it.instruction))
            it.target = *labels.get(JUMP_LABEL(it.instruction));
    jump_layout_update(items);
}

// As in the assembler, all jumps start short, and those that do not reach grow.
void jump_layout_update(vec<code_item> *items)
{
    for (code_item &it : *items)
        if (it.target >= 0)
            it.bytes = SHORT_JUMP_BYTES;
    for (bool grew = true; grew;) {
        int address = 0;
        for (code_item &it : *items) {
            it.address = address;
            address += it.bytes;
        }
        grew = false;
        for (code_item &it : *items) {
            if (it.target >= 0 && it.bytes == SHORT_JUMP_BYTES &&
                !short_jump_reaches(it.address, (*items)[it.target].address)) {
                it.bytes = long_jump_bytes(it.instruction);
                grew = true;
            }
        }
    }
}
