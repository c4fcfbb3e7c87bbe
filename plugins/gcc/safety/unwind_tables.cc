#include "plugins/gcc/safety/unwind_tables.h"

#include "plugins/gcc/gcc_rtl.h"

static bool may_have_new_renaming;

void unwind_tables_begin(bool may_rename)
{
    may_have_new_renaming = may_rename;
}

#ifdef OPTION_MASK_ISA_AVX2

// A realigned frame can have a second pointer. Renaming can pop that into another register, and
// leave the tables naming the first.
static void keep_register_names(void *runs, void *)
{
    if (may_have_new_renaming && cfun && current_pass->name &&
        strcmp(current_pass->name, "rnreg") == 0 && crtl->drap_reg)
        *static_cast<bool *>(runs) = false;
}

static bool restores_frame_pointer(const rtx_insn *insn)
{
    const_rtx set = set_of(hard_frame_pointer_rtx, insn);
    return set && GET_CODE(set) == SET && MEM_P(SET_SRC(set));
}

// In such a frame, the tables find the saved registers from the frame pointer, and go on doing so
// after the epilogue has given that back to the caller.
static void describe_restored_registers(void *pass, void *)
{
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    if (job.observes || !name || strcmp(name, "dwarf2") != 0 || !TARGET_64BIT || !crtl->drap_reg ||
        !crtl->stack_realign_needed || crtl->calls_eh_return)
        return;
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn)) {
        if (!NONJUMP_INSN_P(insn) || !epilogue_contains(insn) || !restores_frame_pointer(insn))
            continue;
        for (const unsigned number : {BX_REG, BP_REG, R12_REG, R13_REG, R14_REG, R15_REG})
            if (!find_regno_note(insn, REG_CFA_RESTORE, number))
                add_reg_note(insn, REG_CFA_RESTORE, gen_rtx_REG(DImode, number));
        RTX_FRAME_RELATED_P(insn) = 1;
    }
}

// At -Oz, GCC loads a small constant with a push and a pop, and leaves the two out of the tables.
// Describing them would take more bytes than they save, so a function that gets -Oz from a decision
// does without them. The peephole leaves alone a function that has data below the stack pointer.
static void forbid_pushes_in_peepholes(void *pass, void *applied)
{
    static machine_function *changed;
    if (changed)
        changed->red_zone_used = false;
    changed = nullptr;
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    if (static_cast<const choices *>(applied)->of[KNOB_SMALL] && name &&
        strcmp(name, "peephole2") == 0 && optimize_size > 1 && !cfun->machine->red_zone_used) {
        changed = cfun->machine;
        changed->red_zone_used = true;
    }
}

void unwind_tables_register(const char *plugin_name, const choices *applied)
{
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, keep_register_names, nullptr);
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, describe_restored_registers, nullptr);
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, forbid_pushes_in_peepholes,
                      const_cast<choices *>(applied));
}

#else

void unwind_tables_register(const char *, const choices *)
{
}

#endif
