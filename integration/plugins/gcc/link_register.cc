// GCC's own liveness takes the link register for live at every exit, even one that pops the return
// address straight into the program counter. So this file has its own analysis of that register.
#include "integration/plugins/gcc/link_register.h"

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

// Sets the UIDs of the instructions before which the register is live.
void find_live(unsigned link, bitmap instructions)
{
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

// A frame's state is the UID of an instruction of the prologue, or one of these.
enum { NOT_REACHED = 0, OUTSIDE_FRAME = -1 };

int state_after(rtx_insn *instruction, int state)
{
    if (!NONDEBUG_INSN_P(instruction) || !RTX_FRAME_RELATED_P(instruction))
        return state;
    return prologue_contains(instruction) ? INSN_UID(instruction) : OUTSIDE_FRAME;
}

// Finds the state at the start of each block. Paths that disagree count as outside the frame.
void find_frame_states(vec<int> *at_start)
{
    at_start->safe_grow_cleared(last_basic_block_for_fn(cfun));
    (*at_start)[single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))->index] = OUTSIDE_FRAME;
    for (bool changed = true; changed;) {
        changed = false;
        basic_block block;
        FOR_EACH_BB_FN (block, cfun) {
            int state = (*at_start)[block->index];
            if (state == NOT_REACHED)
                continue;
            rtx_insn *instruction;
            FOR_BB_INSNS (block, instruction)
                state = state_after(instruction, state);
            for (edge out : block->succs) {
                int &known = (*at_start)[out->dest->index];
                const int merged = known == NOT_REACHED || known == state ? state : OUTSIDE_FRAME;
                changed |= merged != known;
                known = merged;
            }
        }
    }
}

} // namespace

void link_register_find_free(unsigned link, frame_states *states)
{
    df_analyze();
    auto_bitmap live;
    find_live(link, live);
    auto_vec<int> at_start;
    find_frame_states(&at_start);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        int state = at_start[block->index];
        rtx_insn *instruction;
        FOR_BB_INSNS (block, instruction) {
            if (NONDEBUG_INSN_P(instruction) && state > 0 &&
                !bitmap_bit_p(live, INSN_UID(instruction)))
                states->put(INSN_UID(instruction), state);
            state = state_after(instruction, state);
        }
    }
}
