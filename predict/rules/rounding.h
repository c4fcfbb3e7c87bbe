/* The operations whose floating-point result depends on how the code around them is optimised, and
 * the reasons that `mlcc explain` gives for them. docs/internals/floating-point.md has the
 * background. The wrapper uses this too, for compilers that have no plugin. */
#ifndef MLCC_PREDICT_RULES_ROUNDING_H
#define MLCC_PREDICT_RULES_ROUNDING_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define ROUNDING_REASON(cause) "its floating-point results could change: " cause
#define ROUNDING_LIBM ROUNDING_REASON("a math function could be evaluated at compile time")
#define ROUNDING_POWER ROUNDING_REASON("a power could be computed in another way")
#define ROUNDING_SINCOS ROUNDING_REASON("sin and cos could be merged into sincos")
#define ROUNDING_MIN_MAX ROUNDING_REASON("fmin or fmax could return the other zero")
#define ROUNDING_FOLDED ROUNDING_REASON("arithmetic could be rounded otherwise at compile time")
#define ROUNDING_FUSED ROUNDING_REASON("a multiplication and an addition could be fused")
#define ROUNDING_SIMD ROUNDING_REASON("a SIMD loop or function depends on the vector width")
#define ROUNDING_PRECISION ROUNDING_REASON("values are computed with excess precision")
#define ROUNDING_MODE ROUNDING_REASON("arithmetic could move across a change of rounding mode")
#define ROUNDING_FAST_MATH ROUNDING_REASON("the source turns on fast-math optimisations")

/* How far inlining can still propagate a constant. */
enum inlining_reach {
    REACH_FUNCTION, /* inlining is over */
    REACH_UNIT,     /* inlining is still to come */
    REACH_PROGRAM,  /* with LTO, so any value could be a constant */
};

/* Why a change to a whole file could alter its results. A reason is NULL if none can. */
struct rounding_hazards {
    const char *within_unit, *with_lto;
};

enum math_kind {
    MATH_OTHER,   /* not a math function, or one with a single right result, such as sqrt */
    MATH_INEXACT, /* the compiler and the library may round it differently */
    MATH_SIN,     /* this and the next two are inexact too */
    MATH_COS,
    MATH_SINCOS,
    MATH_POW,  /* inexact, and rewritten if either argument is a constant */
    MATH_POWI, /* multiplies in an unspecified order */
    MATH_MIN_MAX,
    MATH_ENVIRONMENT, /* sets the rounding mode */
};

/* Whether the `length` bytes at `word` are one of the words of `list`, each ended by a space. */
static inline bool rounding_list_has(const char *list, const char *word, size_t length)
{
    for (; *list; list = strchr(list, ' ') + 1)
        if (strncmp(list, word, length) == 0 && list[length] == ' ')
            return true;
    return false;
}

/* Classifies a function by its name in C, as a GCC built-in or as an LLVM intrinsic. */
static inline enum math_kind math_kind_of(const char *name)
{
    static const struct {
        enum math_kind kind;
        const char *names;
    } kinds[] = {
        {MATH_INEXACT,
         "acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc exp exp10 exp2 "
         "expm1 gamma hypot j0 j1 jn lgamma log log10 log1p log2 pow10 sinh tan tanh "
         "tgamma y0 y1 yn acospi asinpi atanpi atan2pi cospi sinpi tanpi cabs cacos "
         "cacosh carg casin casinh catan catanh ccos ccosh cexp clog clog10 cpow csin "
         "csinh csqrt ctan ctanh "},
        {MATH_SIN, "sin "},
        {MATH_COS, "cos "},
        {MATH_SINCOS, "sincos cexpi "},
        {MATH_POW, "pow "},
        {MATH_POWI, "powi "},
        {MATH_MIN_MAX, "fmin fmax minnum maxnum "},
        {MATH_ENVIRONMENT, "fesetround fesetenv feupdateenv fesetmode ia32_ldmxcsr set_flt_rounds "
                           "aarch64_set_fpcr x86.sse.ldmxcsr set.rounding "},
    };
    static const char *const prefixes[] = {"__builtin_", "llvm."};
    static const char suffixes[] = "f l q f16 f32 f64 f128 f32x f64x _r f_r l_r ";
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        name += strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        for (const char *word = kinds[i].names; *word; word = strchr(word, ' ') + 1) {
            const size_t length = strcspn(word, " ");
            if (strncmp(name, word, length) != 0)
                continue;
            const char *const rest = name + length;
            if (!*rest || *rest == '.' || rounding_list_has(suffixes, rest, strlen(rest)))
                return kinds[i].kind;
        }
    }
    return MATH_OTHER;
}

#endif
