// GCC's own liveness takes the link register for live at every exit, even one that pops the return
// address straight into the program counter. So this file has its own analysis of that register.
#include "plugins/gcc/size/link_register.h"

namespace
{

// A plain return and a tail call both go back through the link register, without naming it.
bool leaves_through_link(const rtx_insn *instruction)
{
    if (CALL_P(instruction) && SIBLING_CALL_P(instruction))
        return true;
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (at, stack, PATTERN(instruction), NONCONST)
        if (*at && GET_CODE(*at) == SIMPLE_RETURN)
            return true;
    return false;
}

bool is_live_before(rtx_insn *instruction, unsigned link, bool live)
{
    df_ref reference;
    FOR_EACH_INSN_DEF (reference, instruction)
        if (DF_REF_REGNO(reference) == link &&
            !DF_REF_FLAGS_IS_SET(reference, DF_REF_CONDITIONAL | DF_REF_PARTIAL))
            live = false;
    FOR_EACH_INSN_USE (reference, instruction)
        live |= DF_REF_REGNO(reference) == link;
    return live || leaves_through_link(instruction);
}

} // namespace

void link_register_find_live(unsigned link, bitmap instructions)
{
    df_analyze();
    auto_bitmap live_in;
    for (bool changed = true; changed;) {
        changed = false;
        basic_block block;
        FOR_EACH_BB_REVERSE_FN (block, cfun) {
            bool live = false;
            for (edge out : block->succs)
                live |= bitmap_bit_p(live_in, out->dest->index);
            rtx_insn *instruction;
            FOR_BB_INSNS_REVERSE (block, instruction) {
                if (!NONDEBUG_INSN_P(instruction))
                    continue;
                live = is_live_before(instruction, link, live);
                if (live)
                    bitmap_set_bit(instructions, INSN_UID(instruction));
            }
            changed |= live && bitmap_set_bit(live_in, block->index);
        }
    }
}
