// The test comes before the function's prologue, where the arguments and the stack are still as the
// caller left them. So the jump passes on any arguments and needs no stack, and the rest of the
// function is compiled as if it had no second version.
#include "plugins/gcc/dispatch/x86.h"

#include "plugins/gcc/gcc_rtl.h"
#include "plugins/gcc/symbols.h"

#if defined OPTION_MASK_ISA_AVX2 && defined OBJECT_FORMAT_ELF

// clang-format off
#include "insn-constants.h"
#include "output.h"
#include "debug.h"
// clang-format on

#define STATE_LABEL ".Lmlcc_dispatch_state"
#define DETECTOR_LABEL ".Lmlcc_dispatch_detect"

static const char *const detector_saves[] = {"rax", "rcx", "rdx", "rbx"};

// Some symbols need quoting in assembly.
static bool is_plain_symbol(const char *symbol)
{
    while (ISIDNUM(*symbol) || *symbol == '.')
        symbol++;
    return !*symbol && !*user_label_prefix;
}

// The directive that goes back to the syntax of GCC's own output.
static const char *own_syntax()
{
    return ix86_asm_dialect == ASM_INTEL ? ".intel_syntax noprefix" : ".att_syntax";
}

static bool is_branch_target_marker(const rtx_insn *instruction)
{
    return INSN_P(instruction) && GET_CODE(PATTERN(instruction)) == UNSPEC_VOLATILE &&
           XINT(PATTERN(instruction), 1) == UNSPECV_NOP_ENDBR;
}

bool dispatch_x86_is_possible()
{
    const bool has_target = TARGET_LP64 && TARGET_SSE2 && TARGET_SSE_MATH && !TARGET_AVX2 &&
                            !TARGET_PREFER_AVX128 &&
                            ix86_veclibabi_type == ix86_veclibabi_type_none;
    const bool is_turned_off = ix86_isa_flags_explicit & OPTION_MASK_ISA_AVX2;
    // Without vzeroupper, the SSE code that runs afterwards would be slow.
    const bool cleans_up = TARGET_VZEROUPPER && flag_expensive_optimizations && !optimize_size;
    const bool is_near = ix86_cmodel == CM_SMALL || ix86_cmodel == CM_SMALL_PIC;
    const bool returns_plainly = cfun->machine->function_return_type == indirect_branch_keep;
    return has_target && !is_turned_off && cleans_up && is_near && returns_plainly &&
           is_plain_symbol(symbol_of(cfun->decl));
}

// A `target` attribute would make GCC work out all its x86 options again, and declare hundreds of
// built-in functions.
tree dispatch_x86_target()
{
    gcc_options options = global_options;
    options.x_ix86_isa_flags |= OPTION_MASK_ISA_SSE3 | OPTION_MASK_ISA_SSSE3 |
                                OPTION_MASK_ISA_SSE4_1 | OPTION_MASK_ISA_SSE4_2 |
                                OPTION_MASK_ISA_AVX | OPTION_MASK_ISA_AVX2;
    // A frame that is realigned for 32-byte vectors and also pushes arguments needs a third
    // register to find it. GCC's unwind tables are wrong for a few instructions of such a prologue.
    options.x_target_flags |= MASK_ACCUMULATE_OUTGOING_ARGS;
    return build_target_option_node(&options, &global_options_set);
}

// A debugger puts a breakpoint on the first instruction, so each call runs that only once.
void dispatch_x86_insert_jump(tree version)
{
    const int number = current_function_funcdef_no;
    char *const text = xasprintf(".att_syntax\n\t"
                                 "cmpb $%d, " STATE_LABEL "(%%rip)\n"
                                 ".Lmlcc_choose%d:\n\t"
                                 "ja %s\n\t"
                                 "je .Lmlcc_baseline%d\n\t"
                                 "call " DETECTOR_LABEL "\n\t"
                                 "jmp .Lmlcc_choose%d\n"
                                 ".Lmlcc_baseline%d:\n\t"
                                 "%s",
                                 DISPATCH_BASELINE, number, symbol_of(version), number, number,
                                 number, own_syntax());
    rtx_insn *first = get_insns();
    while (NOTE_P(first) || is_branch_target_marker(first))
        first = NEXT_INSN(first);
    emit_insn_before_setloc(gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(text), BUILTINS_LOCATION),
                            first, prologue_location);
    free(text);
}

int dispatch_x86_test_stack()
{
    enum { RETURN_ADDRESSES = 2 };
    return UNITS_PER_WORD * static_cast<int>(RETURN_ADDRESSES + ARRAY_SIZE(detector_saves));
}

// The routine keeps every register, and leaves the flags as the test of the byte does.
void dispatch_x86_write_detector()
{
    const auto describe_frame = [](const char *directive) {
        if (dwarf2out_do_cfi_asm())
            fprintf(asm_out_file, "\t.cfi_%s\n", directive);
    };
    fputs("\t.att_syntax\n"
          "\t.lcomm " STATE_LABEL ", 1\n"
          "\t.pushsection .text\n" DETECTOR_LABEL ":\n",
          asm_out_file);
    describe_frame("startproc");
    for (const char *const name : detector_saves) {
        fprintf(asm_out_file, "\tpushq %%%s\n", name);
        describe_frame("adjust_cfa_offset 8");
    }
    describe_frame("rel_offset %rbx, 0");
    fprintf(asm_out_file, "\t%s\n\tmovb %%al, " STATE_LABEL "(%%rip)\n", dispatch_detection);
    fprintf(asm_out_file, "\tcmpb $%d, %%al\n", DISPATCH_BASELINE);
    for (size_t i = ARRAY_SIZE(detector_saves); i-- > 0;) {
        fprintf(asm_out_file, "\tpopq %%%s\n", detector_saves[i]);
        describe_frame("adjust_cfa_offset -8");
    }
    // The trap is what -mharden-sls asks for.
    fputs("\tret\n\tint3\n", asm_out_file);
    describe_frame("endproc");
    fprintf(asm_out_file, "\t.popsection\n\t%s\n", own_syntax());
}

#else

bool dispatch_x86_is_possible()
{
    return false;
}

tree dispatch_x86_target()
{
    gcc_unreachable();
}

void dispatch_x86_insert_jump(tree)
{
    gcc_unreachable();
}

int dispatch_x86_test_stack()
{
    gcc_unreachable();
}

void dispatch_x86_write_detector()
{
    gcc_unreachable();
}

#endif
