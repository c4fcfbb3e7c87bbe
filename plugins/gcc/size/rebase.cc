// Carries out -frebase-addresses, for x86-64. An offset in an address takes one byte if it is
// within 128, and four otherwise. Where several instructions in a row have long offsets that are
// close to each other, one of those addresses goes into a free register, and the rest become short.
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/size/encodings.h"
#include "plugins/gcc/size/loop_blocks.h"

#ifdef OPTION_MASK_ISA_AVX2

namespace
{

// How far the search looks for more uses of a base, in instructions.
enum { LONGEST_RANGE = 100 };

// An address with a long offset.
struct long_address {
    rtx base;  // a register or a symbol; null if there is no such address
    rtx index; // which may be scaled, or null
    HOST_WIDE_INT offset;
};

long_address split_address(rtx address)
{
    long_address parts = {};
    if (GET_MODE(address) != DImode)
        return {};
    if (GET_CODE(address) == CONST)
        address = XEXP(address, 0);
    if (GET_CODE(address) == PLUS && CONST_INT_P(XEXP(address, 1))) {
        parts.offset = INTVAL(XEXP(address, 1));
        address = XEXP(address, 0);
    }
    if (GET_CODE(address) == PLUS && REG_P(XEXP(address, 1))) {
        parts.index = XEXP(address, 0);
        address = XEXP(address, 1);
    }
    parts.base = address;
    const bool is_long = SYMBOL_REF_P(address) ? !SYMBOL_REF_TLS_MODEL(address)
                                               : GENERAL_REG_P(address) &&
                                                     !IN_RANGE(parts.offset, INT8_MIN, INT8_MAX);
    return is_long ? parts : long_address{};
}

bool is_plain_memory(const_rtx operand)
{
    return operand && MEM_P(operand) && ADDR_SPACE_GENERIC_P(MEM_ADDR_SPACE(operand));
}

// The one address that the instruction has in its encoding, if it is long and may change.
long_address long_address_of(rtx_insn *instruction)
{
    if (!NONJUMP_INSN_P(instruction) || RTX_FRAME_RELATED_P(instruction) ||
        recog_memoized(instruction) < 0 || reg_set_p(stack_pointer_rtx, instruction))
        return {};
    rtx address = NULL_RTX;
    subrtx_var_iterator::array_type stack;
    FOR_EACH_SUBRTX_VAR (at, stack, PATTERN(instruction), NONCONST) {
        if (!*at || !MEM_P(*at))
            continue;
        if (!is_plain_memory(*at) || (address && !rtx_equal_p(address, XEXP(*at, 0))))
            return {};
        address = XEXP(*at, 0);
    }
    return address ? split_address(address) : long_address{};
}

register_mask mask_of_set(const_bitmap registers)
{
    register_mask mask = 0;
    bitmap_iterator at;
    unsigned number;
    EXECUTE_IF_SET_IN_BITMAP (registers, 0, number, at)
        mask |= mask_of(number);
    return mask;
}

// Instructions that run one after the other, with exits but no other entry.
class straight_code
{
  public:
    void add_block(basic_block block)
    {
        rtx_insn *instruction;
        FOR_BB_INSNS (block, instruction)
            if (NONDEBUG_INSN_P(instruction))
                steps.safe_push({instruction, long_address_of(instruction), 0});
        auto_bitmap live;
        bitmap_copy(live, df_get_live_out(block));
        df_simulate_initialize_backwards(block, live);
        unsigned at = steps.length();
        FOR_BB_INSNS_REVERSE (block, instruction) {
            if (!NONDEBUG_INSN_P(instruction))
                continue;
            df_simulate_find_defs(instruction, live);
            register_mask busy = mask_of_set(live);
            df_simulate_one_insn_backwards(block, instruction, live);
            busy |= mask_of_set(live);
            // An `asm` statement may write a register without saying so.
            const bool is_opaque = CALL_P(instruction) || recog_memoized(instruction) < 0;
            steps[--at].free = is_opaque ? 0 : spare & ~busy;
        }
    }

    // Returns whether anything changed, and starts afresh.
    bool finish()
    {
        bool any = false;
        for (unsigned first = 0; first < steps.length(); first++) {
            const range best = best_range(first);
            any |= best.saving > 0 && apply(first, best);
        }
        steps.truncate(0);
        return any;
    }

  private:
    struct step {
        rtx_insn *instruction;
        long_address address;
        register_mask free; // neither live around it, nor written by it
    };

    // The steps up to `last` that have the first one's base, and an offset from `low` to `high`.
    struct range {
        unsigned last;
        HOST_WIDE_INT low, high;
        register_mask free;
        int saving;
    };

    static register_mask spare_registers()
    {
        register_mask spare = 0;
        for (const unsigned number :
             {AX_REG, DX_REG, CX_REG, SI_REG, DI_REG, R8_REG, R9_REG, R10_REG, R11_REG})
            if (!fixed_regs[number] && crtl->abi->clobbers_full_reg_p(number))
                spare |= mask_of(number);
        return spare;
    }

    // The lowest numbers are the registers without a prefix.
    static unsigned register_for(const range &it)
    {
        return ctz_hwi(it.free);
    }

    // An offset loses three bytes, and the lea takes seven. Each has one more with rsp or r12 as
    // its base. A register with a prefix adds a byte to about half of the instructions.
    static int saving_of(const range &it, const_rtx base, int uses)
    {
        const int extra = REG_P(base) && (REGNO(base) == SP_REG || REGNO(base) == R12_REG) ? 1 : 0;
        const bool adds_prefix = REX_INT_REGNO_P(register_for(it)) && !REX_INT_REG_P(base);
        return uses * (3 + extra) - (7 + extra) - (adds_prefix ? uses / 2 : 0);
    }

    range best_range(unsigned first) const
    {
        const long_address &start = steps[first].address;
        range best = {}, growing = {first, start.offset, start.offset, ~register_mask{0}, 0};
        int uses = 0;
        for (unsigned at = first; start.base && at < MIN(steps.length(), first + LONGEST_RANGE);
             at++) {
            const step &it = steps[at];
            growing.free &= it.free;
            if (!growing.free)
                break;
            const HOST_WIDE_INT low = MIN(growing.low, it.address.offset);
            const HOST_WIDE_INT high = MAX(growing.high, it.address.offset);
            if (rtx_equal_p(it.address.base, start.base) && high - low <= UINT8_MAX) {
                growing = {at, low, high, growing.free, saving_of(growing, start.base, ++uses)};
                best = growing.saving > best.saving ? growing : best;
            }
            if (REG_P(start.base) && reg_set_p(start.base, it.instruction))
                break;
        }
        return best;
    }

    static void propose_address(const step &it, rtx base, HOST_WIDE_INT offset)
    {
        subrtx_ptr_iterator::array_type stack;
        FOR_EACH_SUBRTX_PTR (at, stack, &PATTERN(it.instruction), NONCONST) {
            if (!is_plain_memory(**at))
                continue;
            rtx sum =
                it.address.index ? gen_rtx_PLUS(DImode, copy_rtx(it.address.index), base) : base;
            validate_change(it.instruction, *at,
                            replace_equiv_address_nv(**at, plus_constant(DImode, sum, offset)),
                            true);
            at.skip_subrtxes();
        }
    }

    // GCC checks the new instruction and the changed ones, and may refuse.
    bool apply(unsigned first, const range &chosen)
    {
        rtx old_base = steps[first].address.base;
        rtx base = gen_rtx_REG(DImode, register_for(chosen));
        const HOST_WIDE_INT anchor = MAX(chosen.low, chosen.high - INT8_MAX);
        rtx load = gen_rtx_SET(base, plus_constant(DImode, old_base, anchor));
        if (insn_invalid_p(make_insn_raw(load), false))
            return false;
        auto_vec<step *> changed;
        for (unsigned at = first; at <= chosen.last; at++) {
            const long_address &address = steps[at].address;
            if (rtx_equal_p(address.base, old_base) &&
                IN_RANGE(address.offset, chosen.low, chosen.high)) {
                propose_address(steps[at], base, address.offset - anchor);
                changed.safe_push(&steps[at]);
            }
        }
        if (!apply_change_group())
            return false;
        emit_insn_before(load, steps[first].instruction);
        for (step *const it : changed)
            it->address = {};
        for (unsigned at = first; at <= chosen.last; at++)
            steps[at].free &= ~mask_of(REGNO(base));
        return true;
    }

    const register_mask spare = spare_registers();
    auto_vec<step> steps;
};

} // namespace

// The notes make GCC move what a debugger needs out of each register that is no longer live.
static bool rebase_addresses()
{
    if (!TARGET_LP64)
        return false;
    loop_blocks loops;
    df_note_add_problem();
    df_analyze();
    straight_code code;
    bool any = false;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        const bool is_in_kernel = bitmap_bit_p(loops.in_kernels, block->index);
        if (is_in_kernel || !single_pred_p(block) || !find_fallthru_edge(block->preds))
            any |= code.finish();
        if (!is_in_kernel)
            code.add_block(block);
    }
    return code.finish() || any;
}

#else

static bool rebase_addresses()
{
    return false;
}

#endif

// It runs before GCC works out where a debugger finds each variable.
static const own_pass rebase_addresses_pass(KNOB_REBASE_ADDRESSES, ir_kind::rtl, "*stack_regs",
                                            rebase_addresses);
