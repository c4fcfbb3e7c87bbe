#include "plugins/gcc/safety/realigned_frames.h"

#include "plugins/gcc/gcc_rtl.h"

static bool may_have_new_renaming;

void realigned_frames_begin(bool transformed)
{
    may_have_new_renaming = transformed;
}

#ifdef OPTION_MASK_ISA_AVX2

// Renaming can pop that pointer into another register, and leave the tables naming the first.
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

// The tables find the saved registers from the frame pointer, and go on doing so after the epilogue
// has given that back to the caller.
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

void realigned_frames_register(const char *plugin_name)
{
    register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, keep_register_names, nullptr);
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, describe_restored_registers, nullptr);
}

#else

void realigned_frames_register(const char *)
{
}

#endif
