#include "ccwrap/verify/floating_point.h"

#include "ccwrap/scratch_compile.h"
#include "ccwrap/verify/opaque_math.h"
#include "predict/rules/rounding.h"

#include <ctype.h>

#define UNKNOWN_HAZARD ROUNDING_REASON("the file's operations could not be checked")

/* A failure is mlcc's own trouble, for which unit_decide() falls back. */
static bool run_check(struct call *call, struct child *child)
{
    if (call_run(call, child))
        return true;
    call->rounding_check_failed = true;
    call_note_error(call, REASON_ANALYSIS_FAILED);
    return false;
}

/* Has the plugin check the unit. It ends the compiler as soon as it has the answer. */
static struct rounding_report ask_plugin(struct call *call, const struct unit_setup *setup)
{
    struct child child = compiler_scratch_run(&call->compiler);
    const struct plugin_job job = {.family = call->toolchain.family, .survey = true};
    if (plugin_attach(&child, call->toolchain.plugin, &job)) {
        scratch_add_arguments(&child, call, "-w -g0 -S -o -", setup->source, setup->cplusplus);
        run_check(call, &child);
    }
    return plugin_detach(&child).rounding;
}

/* Why any floating-point arithmetic on this target could change, going by the predefined macros; or
 * NULL. */
static const char *target_hazard(struct call *call)
{
    struct child child = compiler_scratch_run(&call->compiler);
    scratch_add_arguments(&child, call, "-E -dM -w", "/dev/null", false);
    if (!run_check(call, &child))
        return UNKNOWN_HAZARD;
    const char *const macros = text_string(&child.output[0]);
    if (strstr(macros, "#define __FLT_EVAL_METHOD__ 2") ||
        strstr(macros, "#define __FLT_EVAL_METHOD__ -1") ||
        (strstr(macros, "#define __i386__ ") && !strstr(macros, "#define __SSE2_MATH__ ")))
        return ROUNDING_PRECISION;
    if (strings_contain(&call->command.options, "-frounding-math"))
        return ROUNDING_MODE;
    return strstr(macros, "#define __FP_FAST_FMA") || strstr(macros, "#define __FMA__ ") ||
                   strstr(macros, "#define __ARM_FEATURE_FMA ")
               ? ROUNDING_FUSED
               : NULL;
}

/* The hazard that a word of the compiler's intermediate code shows, or NULL. `called` says that a
 * parenthesis follows it. */
static const char *word_hazard(const char *word, bool called)
{
    const enum math_kind kind = called ? math_kind_of(word) : MATH_OTHER;
    if (kind != MATH_OTHER)
        return kind == MATH_ENVIRONMENT ? ROUNDING_MODE : ROUNDING_LIBM;
    if (string_matches(word, "llvm.fmuladd.* llvm.experimental.constrained.* complex COMPLEX_EXPR"))
        return ROUNDING_FOLDED;
    if (string_matches(word, "_Float16 __bf16 bfloat"))
        return ROUNDING_PRECISION;
    return NULL;
}

/* With no plugin, the unoptimised intermediate code is searched as text. That does not show which
 * operands could become constants, so every operation that could matter counts. */
static const char *search_intermediate_code(struct call *call, const struct unit_setup *setup,
                                            const struct unit_analysis *analysis)
{
    struct child child = compiler_scratch_run(&call->compiler);
    scratch_add_arguments(&child, call,
                          call->toolchain.family == FAMILY_CLANG
                              ? "-w -g0 -S -emit-llvm -Xclang -disable-llvm-passes -o -"
                              : "-w -g0 -S -fdump-tree-lower=stdout -o /dev/null",
                          setup->source, setup->cplusplus);
    if (!run_check(call, &child))
        return UNKNOWN_HAZARD;
    bool floating = analysis->code.floating;
    bool simd = false;
    for (const char *at = text_string(&child.output[0]); *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.')
            length++;
        char word[64] = "";
        memcpy(word, at, length < sizeof word ? length : 0);
        at += length > 0 ? length : 1;
        if (!isalpha((unsigned char)*word) && *word != '_')
            continue;
        const char *const hazard = word_hazard(word, *at == '(' || string_after(at, " ("));
        if (hazard)
            return hazard;
        floating |= string_equal(word, "float") || string_equal(word, "double");
        simd |= string_equal(word, "simd") || string_after(word, "llvm.loop.vectorize.");
    }
    if (!floating)
        return NULL;
    return simd ? ROUNDING_SIMD : target_hazard(call);
}

const char *floating_point_file_hazard(struct call *call, const struct unit_setup *setup,
                                       struct unit_analysis *analysis, bool with_lto)
{
    if (call->relaxed)
        return NULL;
    if (!call->toolchain.plugin)
        return search_intermediate_code(call, setup, analysis);
    if (!analysis->rounding.known)
        analysis->rounding = ask_plugin(call, setup);
    if (!analysis->rounding.known)
        return UNKNOWN_HAZARD;
    const struct rounding_hazards hazards = analysis->has_opaque_math
                                                ? analysis->rounding.with_opaque_math
                                                : analysis->rounding.as_written;
    return with_lto || call->command.lto ? hazards.with_lto : hazards.within_unit;
}

/* The options for LTO, for a profile and for Clang's inlining reach every source of the call. */
static const char *hazard_in_call(struct call *call, bool with_lto)
{
    const char *hazard = NULL;
    for (size_t i = 0; !hazard && i < call->unit_count; i++)
        hazard = floating_point_file_hazard(call, &call->units[i].setup, &call->units[i].analysis,
                                            with_lto);
    return hazard;
}

/* Only the unit's own compile can show that those functions come out as in the plain build, and
 * other limits for inlining would keep them from it. */
static void spare_functions(struct unit_analysis *analysis, struct choices *choices)
{
    if (!choices->of[KNOB_PROFILE]) {
        analysis->has_opaque_math = false;
        analysis->plain_math = NULL;
        return;
    }
    if (choices->of[KNOB_LTO])
        analysis->note = "the file is left out of LTO, because " ROUNDING_LIBM;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knob == KNOB_LTO || knob == KNOB_BIND_LOCAL || knobs[knob].phase == PHASE_INLINING)
            choices->of[knob] = 0;
}

void floating_point_restrict_file(struct call *call, struct unit_analysis *analysis,
                                  struct choices *choices)
{
    const bool inlines_otherwise =
        choices->of[KNOB_PROFILE] || choices->of[KNOB_LTO] || choices->of[KNOB_BIND_LOCAL];
    const struct rounding_report *const rounding = &analysis->rounding;
    analysis->has_opaque_math = inlines_otherwise && opaque_math_is_possible(call) &&
                                (!rounding->as_written.within_unit ||
                                 (!rounding->with_opaque_math.within_unit &&
                                  opaque_math_compare(call, &call->units[0].setup, analysis)));
    if (analysis->plain_math)
        spare_functions(analysis, choices);
    /* Few files have a hazard, and the plugin finds one before the compiler has done much work. */
    analysis->rounding_is_assumed =
        !call->relaxed && !analysis->rounding.known && call->unit_count == 1 && inlines_otherwise;
    if (analysis->rounding_is_assumed)
        return;
    const char *hazard = choices->of[KNOB_LTO] ? hazard_in_call(call, true) : NULL;
    if (hazard) {
        choices->of[KNOB_LTO] = 0;
        analysis->note = string_format("the file is left out of LTO, because %s", hazard);
    }
    /* Padding changes no instruction. Sources can test for the instruction set, so all must share
     * it. */
    struct choices always = choices_in_phase(choices, PHASE_PROCESSOR);
    always.of[KNOB_TUNE] = 0;
    always.of[KNOB_TRIM] = choices->of[KNOB_TRIM];
    hazard = choices_equal(choices, &always) ? NULL : hazard_in_call(call, false);
    if (hazard) {
        *choices = always;
        analysis->note = string_format("%s is withheld, because %s",
                                       plan_find_file(&analysis->plan, call->units[0].setup.name)
                                           ? "the plan's line for this file"
                                           : "its local binding",
                                       hazard);
    }
}
