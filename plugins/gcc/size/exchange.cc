// Carries out -fexchange-registers, for x86-64. An xchg with rax or eax is a byte shorter than a
// mov, and can take its place where the source is not needed again.
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/size/loop_blocks.h"

#ifdef OPTION_MASK_ISA_AVX2

namespace
{

bool is_free_register(const_rtx operand)
{
    return GENERAL_REG_P(operand) && REG_NREGS(operand) == 1 && !fixed_regs[REGNO(operand)] &&
           !(frame_pointer_needed && REGNO(operand) == HARD_FRAME_POINTER_REGNUM);
}

// The xchg that can replace an instruction after which the registers `live` are needed; or null.
rtx exchange_for(const rtx_insn *instruction, const_bitmap live)
{
    const_rtx set = PATTERN(instruction);
    if (GET_CODE(set) != SET || RTX_FRAME_RELATED_P(instruction) ||
        !is_free_register(SET_DEST(set)) || !is_free_register(SET_SRC(set)))
        return NULL_RTX;
    const unsigned to = REGNO(SET_DEST(set)), from = REGNO(SET_SRC(set));
    const machine_mode mode = GET_MODE(SET_DEST(set));
    if ((to == AX_REG) == (from == AX_REG) || bitmap_bit_p(live, static_cast<int>(from)) ||
        (mode != SImode && mode != DImode))
        return NULL_RTX;
    return gen_rtx_PARALLEL(VOIDmode, gen_rtvec(2, gen_rtx_SET(SET_DEST(set), SET_SRC(set)),
                                                gen_rtx_SET(SET_SRC(set), SET_DEST(set))));
}

// An xchg also reads its destination, but only to put it where it is never used. So the liveness
// from before any change stays good.
bool exchange_in_block(basic_block block)
{
    bool any = false;
    auto_bitmap live;
    bitmap_copy(live, df_get_live_out(block));
    df_simulate_initialize_backwards(block, live);
    rtx_insn *instruction;
    FOR_BB_INSNS_REVERSE (block, instruction) {
        if (!NONDEBUG_INSN_P(instruction))
            continue;
        rtx exchange = exchange_for(instruction, live);
        df_simulate_one_insn_backwards(block, instruction, live);
        if (exchange && validate_change(instruction, &PATTERN(instruction), exchange, false)) {
            remove_reg_equal_equiv_notes(instruction);
            any = true;
        }
    }
    return any;
}

} // namespace

// The notes make GCC move what a debugger needs out of each register that is no longer live.
static bool exchange_registers()
{
    if (!TARGET_64BIT)
        return false;
    loop_blocks loops;
    df_note_add_problem();
    df_analyze();
    bool any = false;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        if (!bitmap_bit_p(loops.in_kernels, block->index))
            any |= exchange_in_block(block);
    return any;
}

#else

static bool exchange_registers()
{
    return false;
}

#endif

// It runs before GCC works out where a debugger finds each variable.
static const own_pass exchange_registers_pass(KNOB_EXCHANGE_REGISTERS, ir_kind::rtl, "*stack_regs",
                                              exchange_registers);
