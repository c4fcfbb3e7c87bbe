// Carries out -freassign-registers. GCC's register allocator counts the cost of copies and spills,
// but not that some registers make an instruction longer. This pass moves values between the
// registers that the function may use anyway, so that the instructions get shorter. It adds no
// instruction, and does not change the stack frame.
//
// What may move where comes from the analysis behind GCC's own -frename-registers, which joins each
// value's definitions and uses into a chain. GCC then checks every changed instruction against its
// constraints. The pass runs after the prologue has been made, as that one does, and before the
// peepholes that choose the short instructions.
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/size/recolour.h"

namespace
{

enum { MOST_ATTEMPTS = 4 };

unsigned count_registers(const_rtx operand)
{
    unsigned count = 0;
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (at, stack, operand, NONCONST)
        count += *at && REG_P(*at);
    return count;
}

// The analysis has no room in its record of an instruction for a duplicated output, nor for an
// operand with more registers than an address has.
bool can_be_analysed(rtx_insn *instruction)
{
    extract_insn(instruction);
    for (int i = 0; i < recog_data.n_dups; i++)
        if (recog_data.operand_type[+recog_data.dup_num[i]] == OP_OUT)
            return false;
    for (int i = 0; i < recog_data.n_operands; i++)
        if (*recog_data.constraints[i] &&
            count_registers(recog_data.operand[i]) > MAX_REGS_PER_ADDRESS)
            return false;
    return asm_noperands(PATTERN(instruction)) < 0;
}

template <typename Visit> void for_each_instruction(Visit visit)
{
    basic_block block;
    rtx_insn *instruction;
    FOR_EACH_BB_FN (block, cfun)
        FOR_BB_INSNS (block, instruction)
            if (NONDEBUG_INSN_P(instruction))
                visit(instruction);
}

// A value that reaches a block which is left out stays where it is.
void analyse()
{
    auto_bitmap blocks;
    bitmap_set_range(blocks, 0, last_basic_block_for_fn(cfun));
    for_each_instruction([&](rtx_insn *instruction) {
        if (!can_be_analysed(instruction))
            bitmap_clear_bit(blocks, BLOCK_FOR_INSN(instruction)->index);
    });
    regrename_init(true);
    regrename_analyze(blocks);
}

// The general registers that the function may write: those that it saves, and those that its
// callers do.
register_mask usable_registers()
{
    register_mask usable = 0;
    for (unsigned number = 0; number < MIN(FIRST_PSEUDO_REGISTER, 64); number++)
        if (TEST_HARD_REG_BIT(reg_class_contents[GENERAL_REGS], number) && !fixed_regs[number] &&
            !global_regs[number] &&
            (df_regs_ever_live_p(number) || crtl->abi->clobbers_full_reg_p(number)))
            usable |= mask_of(number);
    if (frame_pointer_needed)
        usable &= ~(mask_of(FRAME_POINTER_REGNUM) | mask_of(HARD_FRAME_POINTER_REGNUM));
    return usable;
}

bool may_hold(du_head *chain, unsigned number)
{
    if (TEST_HARD_REG_BIT(chain->hard_conflicts, number) ||
        !HARD_REGNO_RENAME_OK(chain->regno, number))
        return false;
    for (const du_chain *use = chain->first; use; use = use->next_use) {
        const machine_mode mode = GET_MODE(*use->loc);
        if (!DEBUG_INSN_P(use->insn) &&
            (!TEST_HARD_REG_BIT(reg_class_contents[encodings_widen_class(use->cl)], number) ||
             !targetm.hard_regno_mode_ok(number, mode) ||
             call_clobbered_in_region_p(chain->call_abis, chain->call_clobber_mask, mode, number)))
            return false;
    }
    return true;
}

class reassignment
{
  public:
    reassignment() : usable(usable_registers())
    {
        for_each_instruction([this](rtx_insn *instruction) { find_chains(instruction); });
        for (du_head *const chain : chains)
            add_value(chain);
        for (unsigned number = 0; number < FIRST_PSEUDO_REGISTER; number++)
            graph.add_value(number, 0);
        for_each_instruction([this](rtx_insn *instruction) { add_savings(instruction); });
    }

    // An instruction may refuse a combination of registers. Its values then stay where they are.
    bool run()
    {
        for (int attempt = 0; attempt < MOST_ATTEMPTS && graph.improve(); attempt++) {
            for (unsigned value = 0; value < chains.length(); value++)
                propose_changes(chains[value], graph.register_of(value));
            if (!pin_refused_values() && apply_change_group())
                return true;
            cancel_changes(0);
        }
        return false;
    }

    void note_registers_in_use() const
    {
        for (unsigned value = 0; value < chains.length(); value++)
            df_set_regs_ever_live(graph.register_of(value), true);
    }

  private:
    bool is_movable(du_head *chain) const
    {
        int uses = 0;
        HARD_REG_SET unused = {};
        regrename_find_superclass(chain, &uses, &unused);
        if (chain->cannot_rename || chain->nregs != 1 || !(usable & mask_of(chain->regno)) ||
            uses < 2)
            return false;
        // The unwind tables name the registers of these instructions.
        for (const du_chain *use = chain->first; use; use = use->next_use)
            if (RTX_FRAME_RELATED_P(use->insn))
                return false;
        bitmap_iterator at;
        unsigned id;
        EXECUTE_IF_SET_IN_BITMAP (&chain->conflicts, 0, id, at)
            if (regrename_chain_from_id(id)->regno == chain->regno)
                return false;
        return true;
    }

    // Numbers the chains that can move, in the order of the instructions.
    void find_chains(rtx_insn *instruction)
    {
        const operand_rr_info *const operands = insn_rr[INSN_UID(instruction)].op_info;
        if (!operands)
            return;
        extract_insn(instruction);
        for (int operand = 0; operand < recog_data.n_operands; operand++) {
            for (int i = 0; i < operands[operand].n_chains; i++) {
                du_head *const chain = regrename_chain_from_id(operands[operand].heads[i]->id);
                if (visited.add(chain) || !is_movable(chain))
                    continue;
                value_of_chain.put(chain, chains.length());
                for (const du_chain *use = chain->first; use; use = use->next_use)
                    value_at.put(use->loc, chains.length());
                chains.safe_push(chain);
            }
        }
    }

    void add_value(du_head *chain)
    {
        register_mask allowed = 0;
        for (unsigned number = 0; number < 64; number++)
            if (usable & mask_of(number) && may_hold(chain, number))
                allowed |= mask_of(number);
        auto_bitmap neighbours;
        bitmap_iterator at;
        unsigned id;
        EXECUTE_IF_SET_IN_BITMAP (&chain->conflicts, 0, id, at) {
            du_head *const other = regrename_chain_from_id(id);
            if (const unsigned *const value = value_of_chain.get(other))
                bitmap_set_bit(neighbours, static_cast<int>(*value));
            else
                for (int i = 0; i < other->nregs; i++)
                    allowed &= ~mask_of(other->regno + i);
        }
        const unsigned value = graph.add_value(chain->regno, allowed);
        EXECUTE_IF_SET_IN_BITMAP (neighbours, 0, id, at)
            graph.add_conflict(value, id);
    }

    // An operand that cannot move counts as the value that stands for its register.
    void add_savings(rtx_insn *instruction)
    {
        auto_vec<saving> savings;
        encodings_add_savings(instruction, &savings);
        for (const saving &it : savings) {
            unsigned values[saving::MOST_OPERANDS];
            for (unsigned i = 0; i < it.count; i++) {
                const unsigned *const value = value_at.get(it.operands[i]);
                values[i] = value ? *value : chains.length() + REGNO(*it.operands[i]);
            }
            if (it.count > (it.tied ? 1 : 0))
                graph.add_saving(it, values);
        }
    }

    // Adds to GCC's pending group of changes. A debugger loses sight of a variable that the chain
    // holds only a part of.
    static void propose_changes(const du_head *chain, unsigned number)
    {
        for (const du_chain *use = chain->first; use && number != chain->regno;
             use = use->next_use) {
            rtx old = *use->loc;
            if (DEBUG_INSN_P(use->insn) && (REGNO(old) != chain->regno || REG_NREGS(old) != 1)) {
                validate_change(use->insn, &INSN_VAR_LOCATION_LOC(use->insn),
                                gen_rtx_UNKNOWN_VAR_LOC(), true);
                continue;
            }
            rtx moved = gen_raw_REG(GET_MODE(old), number);
            if (ORIGINAL_REGNO(old) >= FIRST_PSEUDO_REGISTER)
                ORIGINAL_REGNO(moved) = ORIGINAL_REGNO(old);
            REG_ATTRS(moved) = REG_ATTRS(old);
            REG_POINTER(moved) = REG_POINTER(old);
            validate_change(use->insn, use->loc, moved, true);
        }
    }

    // Returns whether any instruction is invalid with the pending changes.
    bool pin_refused_values()
    {
        bool any = false;
        for (unsigned value = 0; value < chains.length(); value++) {
            if (graph.register_of(value) == chains[value]->regno)
                continue;
            for (const du_chain *use = chains[value]->first; use; use = use->next_use) {
                if (!DEBUG_INSN_P(use->insn) && insn_invalid_p(use->insn, true)) {
                    graph.pin(value);
                    any = true;
                }
            }
        }
        return any;
    }

    const register_mask usable;
    auto_vec<du_head *> chains; // those that can move; each one's index is its value in `graph`
    hash_set<du_head *> visited;
    hash_map<du_head *, unsigned> value_of_chain;
    hash_map<rtx *, unsigned> value_at;
    colouring graph;
};

} // namespace

static bool reassign_registers()
{
    if (!encodings_are_known())
        return false;
    df_set_flags(DF_LR_RUN_DCE);
    df_note_add_problem();
    df_analyze();
    df_set_flags(DF_DEFER_INSN_RESCAN);
    analyse();
    reassignment search;
    const bool changed = search.run();
    if (changed)
        search.note_registers_in_use();
    regrename_finish();
    return changed;
}

static const own_pass reassign_registers_pass(KNOB_REASSIGN_REGISTERS, ir_kind::rtl, "peephole2",
                                              reassign_registers);
