#include "plugins/gcc/size/frame_states.h"

namespace
{

// A frame's state is the UID of an instruction of the prologue, or one of these.
enum { NOT_REACHED = 0, OUTSIDE_FRAME = -1 };

int state_after(rtx_insn *instruction, int state)
{
    if (!NONDEBUG_INSN_P(instruction) ||
        !(RTX_FRAME_RELATED_P(instruction) || epilogue_contains(instruction)))
        return state;
    return prologue_contains(instruction) ? INSN_UID(instruction) : OUTSIDE_FRAME;
}

// Finds the state at the start of each block. Paths that disagree count as outside the frame.
void find_states_of_blocks(vec<int> *at_start)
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

void frame_states_find(frame_states *states)
{
    auto_vec<int> at_start;
    find_states_of_blocks(&at_start);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        int state = at_start[block->index];
        rtx_insn *instruction;
        FOR_BB_INSNS (block, instruction) {
            if (NONDEBUG_INSN_P(instruction) && state > 0)
                states->put(INSN_UID(instruction), state);
            state = state_after(instruction, state);
        }
    }
}
