#include "predict/options/option_table.h"

#include <string.h>

/* Options that do nothing in a function that is optimised for size, or has no loop passes. */
#define ALIGNMENT_OPTIONS "+align-functions +align-loops +align-jumps +align-labels"
#define LOOP_OPTIONS                                                                               \
    "+unroll-loops +unroll-all-loops +peel-loops +unswitch-loops +split-loops "                    \
    "+loop-unroll-and-jam +loop-interchange +prefetch-loop-arrays +predictive-commoning "          \
    "+tree-loop-distribution +version-loops-for-strides +tree-vectorize +tree-loop-vectorize "     \
    "+vectorize +openmp-simd"

enum { FOR_GCC = 1 << FAMILY_GCC, FOR_CLANG = 1 << FAMILY_CLANG, FOR_BOTH = FOR_GCC | FOR_CLANG };

const struct knob knobs[] = {
#define KNOB(name, compilers, scope, phase, traits, non_default_count, overruled_by, ...)          \
    {FOR_##compilers,   SCOPE_##scope, PHASE_##phase, traits,                                      \
     non_default_count, overruled_by,  {__VA_ARGS__}},
#include "predict/options/option_table.def"
#undef KNOB
};

bool knob_is_for(size_t knob, enum family family)
{
    return knobs[knob].compilers >> family & 1;
}

bool knob_has(size_t knob, enum knob_trait trait)
{
    return knobs[knob].traits & trait;
}

bool knob_fits(size_t knob, enum scope scope)
{
    return knobs[knob].scope == scope || (scope == SCOPE_FILE && knobs[knob].scope == SCOPE_LINK);
}

size_t knob_learnt_options(size_t knob, enum family family)
{
    if (knobs[knob].scope != SCOPE_FUNCTION)
        return 0;
    if (family == FAMILY_GCC)
        return knobs[knob].non_default_count;
    if (!knob_is_for(knob, family) || knob_has(knob, KNOB_SIZE_ONLY) ||
        knob_has(knob, KNOB_NOT_SEARCHED))
        return 0;
    size_t count = 0;
    while (count < KNOB_MOST_OPTIONS && knobs[knob].options[count])
        count++;
    return count;
}

bool knob_find(const char *option, size_t length, size_t *knob, size_t *choice)
{
    for (*knob = 0; *knob < KNOB_COUNT; ++*knob) {
        for (*choice = 0; *choice < KNOB_MOST_OPTIONS; ++*choice) {
            const char *const spelling = knobs[*knob].options[*choice];
            if (spelling && strncmp(spelling, option, length) == 0 && !spelling[length])
                return true;
        }
    }
    return false;
}
