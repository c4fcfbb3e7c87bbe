// Finds the calls for plugins/common/libc_calls.h, before the passes that thread their branches.
#include "plugins/gcc/code.h"
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/symbols.h"

// clang-format off
#include "predict.h"
// clang-format on

extern "C" {
#include "plugins/common/libc_calls.h"
}

namespace
{

char letter_for(tree type)
{
    if (POINTER_TYPE_P(type))
        return 'p';
    if (!INTEGRAL_TYPE_P(type))
        return '?';
    return TYPE_PRECISION(type) == 32 ? 'i' : TYPE_PRECISION(type) == 64 ? 'n' : '?';
}

int64_t constant_in(tree argument)
{
    if (tree_fits_shwi_p(argument))
        return tree_to_shwi(argument);
    const char *const text = POINTER_TYPE_P(TREE_TYPE(argument)) ? c_getstr(argument) : nullptr;
    return text ? static_cast<int64_t>(strlen(text)) : -1;
}

bool is_only_tested_for_zero(tree result)
{
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, result) {
        const gimple *const user = USE_STMT(use);
        if (is_gimple_debug(user))
            continue;
        const bool branches = gimple_code(user) == GIMPLE_COND;
        const tree_code code = branches                 ? gimple_cond_code(user)
                               : is_gimple_assign(user) ? gimple_assign_rhs_code(user)
                                                        : ERROR_MARK;
        if ((code != EQ_EXPR && code != NE_EXPR) ||
            !integer_zerop(branches ? gimple_cond_rhs(user) : gimple_assign_rhs2(user)))
            return false;
    }
    return true;
}

libc_call describe_call(gcall *call)
{
    libc_call it = {};
    it.name = external_callee_of(call);
    it.signature[0] = letter_for(gimple_call_return_type(call));
    it.is_builtin = gimple_call_builtin_p(call, BUILT_IN_NORMAL);
    it.is_only_tested_for_zero =
        gimple_call_lhs(call) && is_only_tested_for_zero(gimple_call_lhs(call));
    it.statement = to_code<code_statement>(call);
    it.result = to_code<code_value>(gimple_call_lhs(call));
    it.result_type = it.result ? to_code<code_type>(TREE_TYPE(gimple_call_lhs(call))) : nullptr;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        it.signature[i + 1] = letter_for(TREE_TYPE(argument));
        it.arguments[i] = to_code<code_value>(argument);
        it.constants[i] = constant_in(argument);
    }
    return it;
}

bool is_wanted(const gcall *call, knob_name knob)
{
    const char *const name = external_callee_of(call);
    tree result = gimple_call_lhs(call);
    basic_block block = gimple_bb(call);
    return name && libc_knob_for(name) == knob &&
           gimple_call_num_args(call) <= LIBC_MOST_ARGUMENTS &&
           (!result || TREE_CODE(result) == SSA_NAME) && optimize_bb_for_speed_p(block) &&
           (own_passes_decision().of[knob] != LIBC_IN_LOOPS || loop_depth(block->loop_father) > 0);
}

template <knob_name knob> bool inline_calls()
{
    auto_vec<gcall *> calls;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gcall *const call = dyn_cast<gcall *>(gsi_stmt(at)); call && is_wanted(call, knob))
                calls.safe_push(call);
#ifdef TARGET_LP64
    if (calls.is_empty() || !TARGET_LP64 || cfun->has_nonlocal_label)
        return false;
    bool any = false;
    for (gcall *const call : calls) {
        code_begin(to_code<code_statement>(call));
        const libc_call described = describe_call(call);
        any |= libc_inline(&described);
    }
    code_end();
    return any;
#else
    return false;
#endif
}

const own_pass inline_libc_pass(KNOB_INLINE_LIBC, ir_kind::gimple, "threadfull",
                                inline_calls<KNOB_INLINE_LIBC>);
const own_pass inline_stdio_pass(KNOB_INLINE_STDIO, ir_kind::gimple, "threadfull",
                                 inline_calls<KNOB_INLINE_STDIO>);
// Until then, GCC may find the size, or that the copy is not needed.
const own_pass inline_copies_pass(KNOB_INLINE_COPIES, ir_kind::gimple, "sincos",
                                  inline_calls<KNOB_INLINE_COPIES>);

} // namespace
