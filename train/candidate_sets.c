#include "train/candidate_sets.h"

#include "predict/options/decision.h"

#define VECTORS "-fvect-cost-model=cheap "
#define FOURFOLD "-funroll-loops --param=max-unroll-times=4 "

/* The options that mattered most in random trials, alone and with the options that they work with.
 * Semicolons separate the candidates. */
static const char *const for_functions[FAMILY_COUNT] = {
    [FAMILY_GCC] =
        "-fvect-cost-model=cheap;"
        "-fvect-cost-model=dynamic;"
        "-funroll-loops;"
        "-fpeel-loops;"
        "-funroll-loops --param=max-unroll-times=2;" FOURFOLD ";" VECTORS "-fpeel-loops;" VECTORS
        "-funroll-loops;" VECTORS
        "-fpredictive-commoning -ftree-partial-pre -fgcse-after-reload;" VECTORS
        "-fpeel-loops --param=max-completely-peel-times=32 "
        "--param=max-completely-peeled-insns=600;" VECTORS FOURFOLD
        "-fpeel-loops -funswitch-loops -fpredictive-commoning -ftree-partial-pre -fsplit-paths;"
        "-fvect-cost-model=dynamic -funroll-loops -fpeel-loops -funswitch-loops -fsplit-loops "
        "-fpredictive-commoning -ftree-partial-pre -fsplit-paths -fgcse-after-reload;"
        "--param=max-jump-thread-duplication-stmts=60 -fsplit-paths -ftracer "
        "--param=max-grow-copy-bb-insns=24;"
        "-falign-loops=32;"
        "-freorder-blocks-algorithm=simple -falign-loops=1 -falign-jumps=1",
    [FAMILY_CLANG] = "-funroll-loops;"
                     "-fno-unroll-loops;"
                     "-funroll-count=2;"
                     "-funroll-count=4;"
                     "-fno-runtime-unroll;"
                     "-fno-vectorize;"
                     "-fno-slp-vectorize;"
                     "-finterleave-count=1;"
                     "-finterleave-count=4;"
                     "-fvectorize-width=8;"
                     "-fno-cmov-conversion;"
                     "-fno-machine-scheduler",
};

#define NO_COPIED_PATHS "-fno-split-paths -fno-tree-partial-pre"

/* What may pay on top of GCC's -O3, and the parts of it that may do harm. Clang's two levels are so
 * alike that they share one list. */
static const char over_gcc_o3[] =
    "-funroll-loops;"
    "-funroll-loops --param=max-unroll-times=2;" FOURFOLD ";"
    "--param=max-jump-thread-duplication-stmts=60 -ftracer --param=max-grow-copy-bb-insns=24;"
    "-falign-loops=32;"
    "-freorder-blocks-algorithm=simple -falign-loops=1 -falign-jumps=1;"
    "-fno-tree-loop-vectorize -fno-tree-slp-vectorize;" NO_COPIED_PATHS ";"
    "-fvect-cost-model=very-cheap -fno-peel-loops -fno-unswitch-loops -fno-split-loops "
    "-fno-loop-unroll-and-jam -fno-version-loops-for-strides " NO_COPIED_PATHS;

static void add_all(const char *list, struct strings *candidate_set)
{
    const struct strings entries = strings_split(list, ";");
    for (size_t i = 0; i < entries.count; i++) {
        struct choices choices;
        if (choices_parse(SCOPE_FUNCTION, entries.items[i], &choices))
            strings_add(candidate_set, choices_to_string(&choices));
    }
}

struct strings candidate_set_for_functions(enum family family, enum base_level base)
{
    struct strings candidate_set = {0};
    const bool is_gcc = family == FAMILY_GCC;
    if (is_gcc && base == BASE_O2)
        add_all(level_adds("3"), &candidate_set);
    add_all(is_gcc && base == BASE_O3 ? over_gcc_o3 : for_functions[family], &candidate_set);
    return candidate_set;
}

/* Half of all knobs at once would nearly always switch off something vital and hide every other
 * effect, so draws are sparse. Those that -O3 and -funroll-loops use come up more often, because
 * several others act only together with them. Training corrects for these rates. */
static double draw_rate(const struct knob *knob, enum family family, bool wide)
{
    if (family == FAMILY_CLANG)
        return wide ? 0.16 : 0.1;
    if (string_matches(knob->options[0], "-fvect-cost-model=* -funroll-loops -fpeel-loops"))
        return 0.45;
    if (string_matches(knob->options[0], "-funswitch-loops -fsplit-* -ftree-partial-pre "
                                         "-fpredictive-commoning --param=max-completely-* "
                                         "--param=max-unroll-times=*"))
        return wide ? 0.3 : 0.2;
    if (!wide)
        return 0.025;
    return string_after(knob->options[0], "-fno-") ? 0.06 : 0.14;
}

struct choices choices_draw(struct hash seed, enum family family, bool wide)
{
    struct choices choices = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        const size_t option_count = knob_learnt_options(knob, family);
        struct hash draw = seed;
        hash_add_string(&draw, knobs[knob].options[0]);
        if (option_count > 0 &&
            (double)draw.low < draw_rate(&knobs[knob], family, wide) * (double)UINT64_MAX)
            choices.of[knob] = (uint8_t)(1 + draw.high % option_count);
    }
    return choices;
}
