#include "predict/options/option_table.h"

#include <stdlib.h>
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
    return knobs[knob].scope == scope ||
           (scope == SCOPE_FILE && knob_has(knob, KNOB_NEEDS_CONSENT) &&
            (knobs[knob].scope == SCOPE_FUNCTION || knob_has(knob, KNOB_STARTS_IN_COMPILE)));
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

struct spelling {
    const char *text;
    size_t length, knob, choice;
};

static int compare_spellings(const void *left, const void *right)
{
    const struct spelling *const a = left;
    const struct spelling *const b = right;
    return a->length == b->length ? memcmp(a->text, b->text, a->length)
                                  : (a->length > b->length) - (a->length < b->length);
}

/* Each function's decision is parsed several times, in the wrapper and in the plugin. */
bool knob_find(const char *option, size_t length, size_t *knob, size_t *choice)
{
    static struct spelling sorted[KNOB_COUNT * KNOB_MOST_OPTIONS];
    static size_t count;
    if (count == 0) {
        for (size_t row = 0; row < KNOB_COUNT; row++)
            for (size_t i = 0; i < KNOB_MOST_OPTIONS && knobs[row].options[i]; i++)
                sorted[count++] =
                    (struct spelling){knobs[row].options[i], strlen(knobs[row].options[i]), row, i};
        qsort(sorted, count, sizeof *sorted, compare_spellings);
    }
    const struct spelling *const found =
        bsearch(&(const struct spelling){.text = option, .length = length}, sorted, count,
                sizeof *sorted, compare_spellings);
    if (found) {
        *knob = found->knob;
        *choice = found->choice;
    }
    return found != NULL;
}
