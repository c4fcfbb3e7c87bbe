// There are two passes. The first runs while the control flow graph exists, and notes which
// instructions may move. The second runs once the target has chosen the short instructions and
// placed the literal pools. It only shortens the distances between the instructions that stay, so
// every pool is still in reach.
#include "integration/plugins/gcc/outline.h"

#include "integration/plugins/gcc/link_register.h"
#include "integration/plugins/gcc/outline_thumb.h"

namespace
{

// An `asm` statement may read the link register without saying so, as fault handlers do.
bool function_can_outline()
{
    if (!thumb_function_can_outline() || crtl->has_bb_partition || crtl->calls_eh_return ||
        cfun->calls_setjmp || cfun->has_nonlocal_label)
        return false;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at))
        if (NONDEBUG_INSN_P(at) &&
            (GET_CODE(PATTERN(at)) == ASM_INPUT || asm_noperands(PATTERN(at)) >= 0))
            return false;
    return true;
}

// In an innermost loop without a call, the two jumps would take a large share of the time.
void leave_out_kernels(frame_states *movable)
{
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    for (class loop *const loop : loops_list(cfun, LI_ONLY_INNERMOST)) {
        basic_block *const blocks = get_loop_body(loop);
        auto_vec<int> members;
        bool calls = false;
        for (unsigned i = 0; i < loop->num_nodes; i++) {
            rtx_insn *instruction;
            FOR_BB_INSNS (blocks[i], instruction) {
                members.safe_push(INSN_UID(instruction));
                calls |= CALL_P(instruction);
            }
        }
        free(blocks);
        for (unsigned i = 0; !calls && i < members.length(); i++)
            movable->remove(members[i]);
    }
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
}

// The place of the SYMBOL_REF in a direct, unconditional call; or null.
rtx *callee_of(const rtx_insn *instruction)
{
    rtx call = CALL_P(instruction) ? get_call_rtx_from(instruction) : NULL_RTX;
    rtx *const address = call ? &XEXP(XEXP(call, 0), 0) : nullptr;
    return address && SYMBOL_REF_P(*address) ? address : nullptr;
}

// Whether the instruction does the same at another address, and leaves the link register and the
// stack pointer alone. A volatile access stays, since it may drive a device whose timing matters.
bool can_move(rtx_insn *instruction)
{
    if (RTX_FRAME_RELATED_P(instruction) || recog_memoized(instruction) < 0)
        return false;
    const bool is_call = CALL_P(instruction);
    if (is_call ? !callee_of(instruction) || !thumb_can_tail_call(*callee_of(instruction))
                : !NONJUMP_INSN_P(instruction) || insn_could_throw_p(instruction) ||
                      reg_set_p(stack_pointer_rtx, instruction))
        return false;
    subrtx_iterator::array_type stack;
    FOR_EACH_SUBRTX (at, stack, PATTERN(instruction), ALL) {
        const_rtx part = *at;
        const rtx_code code = part ? GET_CODE(part) : UNKNOWN;
        if (code == UNSPEC || code == UNSPEC_VOLATILE || code == LABEL_REF || code == PC ||
            code == TRAP_IF || (code == MEM && MEM_VOLATILE_P(part)) ||
            (code == REG && !is_call && END_REGNO(part) > thumb_link_register &&
             REGNO(part) <= thumb_link_register + 1))
            return false;
    }
    return true;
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
void read_function(frame_states *movable, vec<rtx_insn *> *instructions, vec<token> *tokens)
{
    hash_map<instruction_key, unsigned, simple_hashmap_traits<instruction_key_traits, unsigned>>
        kinds;
    for (rtx_insn *at = get_insns(); at; at = NEXT_INSN(at)) {
        if (NOTE_P(at) || DEBUG_INSN_P(at))
            continue;
        token next = {tokens->length(), 0, CALL_P(at)};
        const int *const frame_state = movable->get(INSN_UID(at));
        if (frame_state && can_move(at)) {
            const instruction_key key = {CALL_P(at) ? *callee_of(at) : PATTERN(at), *frame_state};
            bool is_known = false;
            unsigned &kind = kinds.get_or_insert(key, &is_known);
            kind = is_known ? kind : next.kind;
            next = {kind, thumb_bytes_of(at), CALL_P(at)};
        }
        instructions->safe_push(at);
        tokens->safe_push(next);
    }
    tokens->safe_push({tokens->length(), 0, false});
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

// Copies a sequence to the end of the function, and returns its label there.
rtx_code_label *append_subroutine(rtx_insn *const *sequence, unsigned length)
{
    rtx_code_label *const label = gen_label_rtx();
    rtx_insn *end = emit_label_after(label, emit_barrier_after(get_last_insn()));
    const rtx *const callee = callee_of(sequence[length - 1]);
    for (unsigned i = 0; i < length - (callee ? 1 : 0); i++)
        end = emit_insn_after_noloc(copy_insn(PATTERN(sequence[i])), end, nullptr);
    rtx last = callee ? asm_statement(thumb_tail_call_template, *callee, nullptr)
                      : asm_statement(thumb_return_template, NULL_RTX, nullptr);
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

// GCC takes the `asm` statement for a jump, and so gives the subroutine the unwind information of
// this place. A call at the end of the sequence stays, with the subroutine as its callee and an
// empty statement before it, so that GCC still knows what it clobbers and where its exceptions go.
void replace_with_call(rtx_insn *const *sequence, unsigned length, rtx_code_label *label)
{
    rtx *const callee = callee_of(sequence[length - 1]);
    rtx_insn *const jump = emit_jump_insn_before_setloc(
        asm_statement(callee ? "" : thumb_call_template, NULL_RTX, label), sequence[0],
        INSN_LOCATION(sequence[0]));
    JUMP_LABEL(jump) = label;
    LABEL_NUSES(label)++;
    for (unsigned i = 0; i < length - (callee ? 1 : 0); i++)
        SET_INSN_DELETED(sequence[i]);
    if (callee)
        *callee = symbol_for(label);
}

// Returns whether anything was outlined.
bool outline_repeats(frame_states *movable)
{
    auto_vec<rtx_insn *> instructions;
    auto_vec<token> tokens;
    auto_vec<occurrence> chosen;
    read_function(movable, &instructions, &tokens);
    repeats_choose(tokens, thumb_costs, &chosen);
    rtx_code_label *subroutine = nullptr;
    for (const occurrence &it : chosen) {
        if (it.start == it.first)
            subroutine = append_subroutine(&instructions[it.start], it.length);
        replace_with_call(&instructions[it.start], it.length, subroutine);
    }
    return subroutine != nullptr;
}

// From the first pass to the second.
frame_states *movable_instructions;

const pass_data find_movable_pass_data = {
    RTL_PASS, "*mlcc_find_movable", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, TODO_df_finish};
const pass_data outline_pass_data = {RTL_PASS, "*mlcc_outline", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0,
                                     0};

class find_movable_pass : public rtl_opt_pass
{
  public:
    explicit find_movable_pass(choices *of_function)
        : rtl_opt_pass(find_movable_pass_data, g), applied(of_function)
    {
    }

    bool gate(function *) override
    {
        uint8_t &wanted = applied->of[KNOB_MACHINE_OUTLINE];
        if (wanted && !function_can_outline())
            wanted = 0;
        return wanted;
    }

    unsigned execute(function *) override
    {
        movable_instructions = new frame_states;
        link_register_find_free(thumb_link_register, movable_instructions);
        leave_out_kernels(movable_instructions);
        return 0;
    }

  private:
    choices *const applied;
};

class outline_pass : public rtl_opt_pass
{
  public:
    explicit outline_pass(choices *of_function)
        : rtl_opt_pass(outline_pass_data, g), applied(of_function)
    {
    }

    bool gate(function *) override
    {
        return movable_instructions != nullptr;
    }

    unsigned execute(function *) override
    {
        if (!outline_repeats(movable_instructions))
            applied->of[KNOB_MACHINE_OUTLINE] = 0;
        delete movable_instructions;
        movable_instructions = nullptr;
        return 0;
    }

  private:
    choices *const applied;
};

} // namespace

void outline_register(const char *plugin_name, choices *applied)
{
    register_pass_info places[] = {
        {new find_movable_pass(applied), "*free_cfg", 1, PASS_POS_INSERT_BEFORE},
        {new outline_pass(applied), "shorten", 1, PASS_POS_INSERT_BEFORE}};
    for (register_pass_info &place : places)
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}
