// Carries out -fmachine-outline, for x86-64 and Thumb-2. A sequence of instructions that a function
// has several times becomes a subroutine at the end of that function. The subroutine uses the
// function's own stack frame and its entry in the unwind tables, and no symbol is added.
//
// There are two passes. The first runs while the control flow graph exists, and notes which
// instructions may move. The second runs once the target has chosen the short instructions and
// placed the literal pools. It only shortens the distances between the instructions that stay, so
// every pool is still in reach.
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/size/loop_blocks.h"
#include "plugins/gcc/size/outline_target.h"

namespace
{

// An `asm` statement may read the link register or the stack without saying so, as fault handlers
// do.
bool function_can_outline()
{
    if (!outline_suits_function() || crtl->has_bb_partition || cfun->calls_setjmp ||
        cfun->has_nonlocal_label)
        return false;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at))
        if (NONDEBUG_INSN_P(at) &&
            (GET_CODE(PATTERN(at)) == ASM_INPUT || asm_noperands(PATTERN(at)) >= 0))
            return false;
    return true;
}

// What the first pass finds out for the second. Instructions are given by their UIDs.
struct findings {
    frame_states movable;
    auto_bitmap in_loops;
};

findings *found;

void note_loops()
{
    loop_blocks loops;
    basic_block block;
    rtx_insn *instruction;
    FOR_EACH_BB_FN (block, cfun) {
        FOR_BB_INSNS (block, instruction) {
            if (bitmap_bit_p(loops.in_kernels, block->index))
                found->movable.remove(INSN_UID(instruction));
            else if (bitmap_bit_p(loops.in_loops, block->index))
                bitmap_set_bit(found->in_loops, INSN_UID(instruction));
        }
    }
}

// The place of the SYMBOL_REF in a direct, unconditional call; or null.
rtx *callee_of(const rtx_insn *instruction)
{
    rtx call = CALL_P(instruction) ? get_call_rtx_from(instruction) : NULL_RTX;
    rtx *const address = call ? &XEXP(XEXP(call, 0), 0) : nullptr;
    return address && SYMBOL_REF_P(*address) ? address : nullptr;
}

// Whether the instruction does the same at another address, and leaves the stack pointer alone.
// A volatile access stays, since it may drive a device whose timing matters.
bool can_move(rtx_insn *instruction)
{
    if (RTX_FRAME_RELATED_P(instruction) || recog_memoized(instruction) < 0)
        return false;
    const bool is_call = CALL_P(instruction);
    if (is_call ? !callee_of(instruction) || !outline_can_tail_call(*callee_of(instruction))
                : !NONJUMP_INSN_P(instruction) || insn_could_throw_p(instruction) ||
                      reg_set_p(stack_pointer_rtx, instruction))
        return false;
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (at, stack, PATTERN(instruction), ALL) {
        const_rtx part = *at;
        const rtx_code code = part ? GET_CODE(part) : UNKNOWN;
        if (code == UNSPEC || code == UNSPEC_VOLATILE || code == LABEL_REF || code == PC ||
            code == TRAP_IF || (code == MEM && MEM_VOLATILE_P(part)))
            return false;
    }
    return is_call || outline_moved_pattern(instruction) != NULL_RTX;
}

// Instructions with equal keys can stand in for each other.
struct instruction_key {
    const_rtx action; // the pattern, or a call's callee
    int frame_state;
};

struct instruction_key_traits : typed_noop_remove<instruction_key> {
    using value_type = instruction_key;
    using compare_type = instruction_key;
    static const bool empty_zero_p = true;

    static hashval_t hash(const instruction_key &key)
    {
        inchash::hash state;
        inchash::add_rtx(key.action, state);
        return state.end();
    }
    static bool equal(const instruction_key &one, const instruction_key &other)
    {
        return one.frame_state == other.frame_state && rtx_equal_p(one.action, other.action);
    }
    static void mark_empty(instruction_key &key)
    {
        key.action = nullptr;
    }
    static bool is_empty(const instruction_key &key)
    {
        return !key.action;
    }
    static void mark_deleted(instruction_key &)
    {
        gcc_unreachable();
    }
    static bool is_deleted(const instruction_key &)
    {
        return false;
    }
};

// Lists all but the notes, which differ with -g. A label, and an instruction that must stay, is the
// only token of its kind, and so is part of no repeat.
void read_function(vec<rtx_insn *> *instructions, vec<token> *tokens)
{
    hash_map<instruction_key, unsigned, simple_hashmap_traits<instruction_key_traits, unsigned>>
        kinds;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at)) {
        if (NOTE_P(at) || DEBUG_INSN_P(at))
            continue;
        token next = {tokens->length(), 0, CALL_P(at), bitmap_bit_p(found->in_loops, INSN_UID(at))};
        const int *const frame_state = found->movable.get(INSN_UID(at));
        if (frame_state && can_move(at)) {
            const instruction_key key = {CALL_P(at) ? *callee_of(at) : PATTERN(at), *frame_state};
            bool is_known = false;
            unsigned &kind = kinds.get_or_insert(key, &is_known);
            kind = is_known ? kind : next.kind;
            next.kind = kind;
            next.bytes = outline_bytes_of(at);
        }
        instructions->safe_push(at);
        tokens->safe_push(next);
    }
    tokens->safe_push({tokens->length(), 0, false, false});
}

// An `asm` statement with a function, a label or nothing as its operand.
rtx asm_statement(const char *text, rtx function, rtx_code_label *label)
{
    rtx statement = gen_rtx_ASM_OPERANDS(
        VOIDmode, text, "", 0, function ? gen_rtvec(1, function) : rtvec_alloc(0),
        function ? gen_rtvec(1, gen_rtx_ASM_INPUT_loc(Pmode, "X", UNKNOWN_LOCATION))
                 : rtvec_alloc(0),
        label ? gen_rtvec(1, gen_rtx_LABEL_REF(Pmode, label)) : rtvec_alloc(0), UNKNOWN_LOCATION);
    MEM_VOLATILE_P(statement) = 1;
    return statement;
}

// A subroutine belongs to several lines. Without a place of its own it would take the line of the
// instruction before it, and so it would with line 0, which gdb ignores.
location_t location_of_subroutines()
{
    static const location_t location = [] {
        linemap_add(line_table, LC_ENTER, false, "<outlined>", 1);
        return linemap_line_start(line_table, 1, 0);
    }();
    return location;
}

// Copies a sequence to the end of the function, and returns its label there.
rtx_code_label *append_subroutine(rtx_insn *const *sequence, unsigned length)
{
    rtx_code_label *const label = gen_label_rtx();
    rtx_insn *end = emit_label_after(label, emit_barrier_after(get_last_insn()));
    const rtx *const callee = callee_of(sequence[length - 1]);
    for (unsigned i = 0; i < length - (callee ? 1 : 0); i++)
        end = emit_insn_after_setloc(outline_moved_pattern(sequence[i]), end,
                                     location_of_subroutines());
    rtx last = callee ? asm_statement(outline_calls.tail_call_template, *callee, nullptr)
                      : asm_statement(outline_calls.return_template, NULL_RTX, nullptr);
    emit_barrier_after(emit_insn_after_noloc(last, end, nullptr));
    return label;
}

rtx symbol_for(const rtx_code_label *label)
{
    char name[32];
    ASM_GENERATE_INTERNAL_LABEL(name, "L", CODE_LABEL_NUMBER(label));
    rtx symbol = gen_rtx_SYMBOL_REF(Pmode, ggc_strdup(name));
    SYMBOL_REF_FLAGS(symbol) = SYMBOL_FLAG_LOCAL | SYMBOL_FLAG_FUNCTION;
    return symbol;
}

// Adds an empty statement that GCC takes for a jump to the subroutine. It then gives the subroutine
// the unwind information that holds after `place`.
void share_unwind_information(rtx_insn *place, rtx_code_label *subroutine)
{
    rtx_insn *const jump =
        emit_jump_insn_after_noloc(asm_statement("", NULL_RTX, subroutine), place);
    JUMP_LABEL(jump) = subroutine;
    LABEL_NUSES(subroutine)++;
}

// A call at the end of the sequence stays, with the subroutine as its callee, so that GCC still
// knows what it clobbers and where its exceptions go.
void replace_with_call(rtx_insn *const *sequence, unsigned length, rtx_code_label *subroutine)
{
    rtx *const callee = callee_of(sequence[length - 1]);
    if (callee) {
        *callee = symbol_for(subroutine);
    } else {
        rtx_insn *const call = emit_insn_before_setloc(
            asm_statement(outline_calls.call_template, symbol_for(subroutine), nullptr),
            sequence[0], INSN_LOCATION(sequence[0]));
        // GCC puts off describing a saved register until it sees that register change.
        add_reg_note(call, REG_CFA_FLUSH_QUEUE, NULL_RTX);
    }
    for (unsigned i = 0; i < length - (callee ? 1 : 0); i++)
        SET_INSN_DELETED(sequence[i]);
}

} // namespace

static bool outline_find_movable()
{
    if (!function_can_outline())
        return false;
    found = new findings;
    frame_states_find(&found->movable);
    outline_leave_out_unsafe(&found->movable);
    note_loops();
    return true;
}

static bool outline_repeats()
{
    auto_vec<rtx_insn *> instructions;
    auto_vec<token> tokens;
    auto_vec<occurrence> chosen;
    read_function(&instructions, &tokens);
    delete found;
    repeats_choose(tokens, outline_calls.costs, &chosen);
    rtx_code_label *subroutine = nullptr;
    for (const occurrence &it : chosen) {
        rtx_insn *const *const sequence = &instructions[it.start];
        if (it.start == it.first) {
            subroutine = append_subroutine(sequence, it.length);
            share_unwind_information(outline_calls.pushes_return_address ? get_insns()
                                                                         : PREV_INSN(*sequence),
                                     subroutine);
        }
        replace_with_call(sequence, it.length, subroutine);
    }
    return subroutine != nullptr;
}

static const own_pass outline_find_movable_pass(KNOB_MACHINE_OUTLINE, ir_kind::rtl, "*free_cfg",
                                                outline_find_movable);
static const own_pass outline_repeats_pass(KNOB_MACHINE_OUTLINE, ir_kind::rtl, "shorten",
                                           outline_repeats);
