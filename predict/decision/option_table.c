#include "predict/decision/option_table.h"

#include <string.h>

/* A switch that -O2 leaves off, one that it turns on, and one of those that removes dead code. */
#define OFF(name, parents)                                                                         \
    {                                                                                              \
        {"-f" name, "-fno-" name}, 1, false, parents                                               \
    }
#define ON(name, parents)                                                                          \
    {                                                                                              \
        {"-fno-" name, "-f" name}, 1, false, parents                                               \
    }
#define REMOVES_DEAD_CODE(name)                                                                    \
    {                                                                                              \
        {"-fno-" name, "-f" name}, 1, true, ""                                                     \
    }
#define PARAM(name, value) "--param=" name "=" #value
#define VALUES(name, low, high)                                                                    \
    {                                                                                              \
        {PARAM(name, low), PARAM(name, high)}, 2, false, ""                                        \
    }

/* The same for knobs that the speed model knows nothing of. */
#define SKIPS(name, prunes)                                                                        \
    {                                                                                              \
        {"-fno-" name}, 0, prunes, ""                                                              \
    }
#define TRIES(parents, ...)                                                                        \
    {                                                                                              \
        {__VA_ARGS__}, 0, false, parents                                                           \
    }
#define COUNTS(name, a, b, c, d, parents)                                                          \
    TRIES(parents, "-f" name "=" #a, "-f" name "=" #b, "-f" name "=" #c, "-f" name "=" #d)

#define VECTORIZE "tree-vectorize tree-loop-vectorize"
#define UNROLL "unroll-loops unroll-all-loops"
/* Options that do nothing in a function that is optimised for size, or has no loop passes. */
#define ALIGNMENT "+align-functions +align-loops +align-jumps +align-labels"
#define LOOP_GROWTH                                                                                \
    "+unroll-loops +unroll-all-loops +peel-loops +unswitch-loops +split-loops "                    \
    "+loop-unroll-and-jam "                                                                        \
    "+loop-interchange +prefetch-loop-arrays +predictive-commoning +tree-loop-distribution "       \
    "+version-loops-for-strides +tree-vectorize +tree-loop-vectorize +vectorize +openmp-simd"

const struct knob knobs[] = {
    /* Vectorising. */
    {{"-fvect-cost-model=dynamic", "-fvect-cost-model=cheap", "-fvect-cost-model=unlimited",
      "-fvect-cost-model=very-cheap"},
     3,
     false,
     ""},
    ON("tree-loop-vectorize", "tree-vectorize"),
    ON("tree-slp-vectorize", "tree-vectorize"),
    ON("tree-loop-if-convert", VECTORIZE),
    {{PARAM("vect-epilogues-nomask", 0), PARAM("vect-epilogues-nomask", 1)}, 1, false, ""},
    VALUES("vect-max-version-for-alias-checks", 2, 30),

    /* Unrolling and peeling. */
    [KNOB_UNROLL] = OFF("unroll-loops", UNROLL),
    OFF("unroll-all-loops", UNROLL),
    VALUES("max-unroll-times", 2, 4),
    VALUES("max-unrolled-insns", 80, 500),
    VALUES("max-average-unrolled-insns", 30, 200),
    ON("split-ivs-in-unroller", ""),
    OFF("variable-expansion-in-unroller", ""),
    OFF("peel-loops", UNROLL),
    {{PARAM("max-completely-peel-times", 32), PARAM("max-completely-peel-times", 64)},
     2,
     false,
     ""},
    {{PARAM("max-completely-peeled-insns", 600), PARAM("max-completely-peeled-insns", 1500)},
     2,
     false,
     ""},
    OFF("loop-unroll-and-jam", UNROLL),

    /* Other loop transformations. */
    OFF("unswitch-loops", ""),
    VALUES("max-unswitch-insns", 20, 200),
    OFF("split-loops", ""),
    OFF("loop-interchange", ""),
    OFF("tree-loop-distribution", ""),
    /* Unless it is given either way, it runs in a weaker form wherever loops are vectorised. */
    {{"-fpredictive-commoning", "-fno-predictive-commoning"}, 2, false, ""},
    OFF("version-loops-for-strides", ""),
    OFF("prefetch-loop-arrays", ""),
    ON("ivopts", ""),
    VALUES("iv-consider-all-candidates-bound", 10, 120),
    ON("tree-loop-im", ""),
    ON("move-loop-invariants", ""),
    ON("move-loop-stores", ""),
    REMOVES_DEAD_CODE("tree-ch"),
    REMOVES_DEAD_CODE("tree-scev-cprop"),

    /* Scalar optimisations on GIMPLE. */
    {{"-fno-tree-pre", "-ftree-pre"}, 1, true, "+tree-partial-pre"},
    OFF("tree-partial-pre", "tree-pre"),
    REMOVES_DEAD_CODE("code-hoisting"),
    REMOVES_DEAD_CODE("tree-fre"),
    REMOVES_DEAD_CODE("tree-vrp"),
    REMOVES_DEAD_CODE("tree-dominator-opts"),
    REMOVES_DEAD_CODE("thread-jumps"),
    {{PARAM("max-jump-thread-duplication-stmts", 30),
      PARAM("max-jump-thread-duplication-stmts", 60)},
     2,
     false,
     ""},
    REMOVES_DEAD_CODE("tree-ccp"),
    REMOVES_DEAD_CODE("tree-bit-ccp"),
    REMOVES_DEAD_CODE("tree-copy-prop"),
    REMOVES_DEAD_CODE("tree-forwprop"),
    REMOVES_DEAD_CODE("tree-sra"),
    REMOVES_DEAD_CODE("tree-phiprop"),
    REMOVES_DEAD_CODE("tree-reassoc"),
    VALUES("tree-reassoc-width", 2, 4),
    REMOVES_DEAD_CODE("ssa-phiopt"),
    ON("tree-sink", ""),
    ON("tree-slsr", ""),
    ON("tree-ter", ""),
    ON("tree-coalesce-vars", ""),
    ON("tree-cselim", ""),
    ON("tree-tail-merge", ""),
    ON("store-merging", ""),
    ON("hoist-adjacent-loads", ""),

    /* Branches and block layout. */
    OFF("split-paths", ""),
    OFF("tracer", ""),
    ON("if-conversion", "+if-conversion2"),
    ON("if-conversion2", "if-conversion"),
    {{PARAM("max-rtl-if-conversion-unpredictable-cost", 0),
      PARAM("max-rtl-if-conversion-unpredictable-cost", 100)},
     2,
     false,
     "if-conversion"},
    ON("crossjumping", ""),
    {{"-freorder-blocks-algorithm=simple", "-freorder-blocks-algorithm=stc"},
     1,
     false,
     "reorder-blocks"},
    VALUES("max-grow-copy-bb-insns", 2, 24),
    VALUES("max-goto-duplication-insns", 4, 40),

    /* Optimisations on RTL. */
    ON("gcse", "+gcse-after-reload +gcse-las +gcse-sm +gcse-lm"),
    OFF("gcse-after-reload", "gcse"),
    OFF("gcse-las", "gcse"),
    OFF("gcse-sm", "gcse"),
    ON("forward-propagate", ""),
    ON("cprop-registers", ""),
    ON("peephole2", "peephole"),
    ON("shrink-wrap", ""),

    /* Registers and scheduling. */
    OFF("web", ""),
    OFF("rename-registers", ""),
    OFF("live-range-shrinkage", ""),
    OFF("ira-loop-pressure", ""),
    {{"-fira-region=all", "-fira-region=one"}, 2, false, ""},
    {{"-fira-algorithm=priority", "-fira-algorithm=CB"}, 1, false, ""},
    ON("caller-saves", ""),
    OFF("schedule-insns", ""),
    OFF("sched-pressure", ""),
    ON("schedule-insns2", ""),

    /* Alignment. */
    {{"-falign-loops=32", "-falign-loops=64", "-falign-loops=1"}, 3, false, ""},
    {{"-falign-jumps=1", "-falign-jumps=32"}, 2, false, ""},

    [KNOB_GCC_SIZE_ONLY] = {{"-fno-tree-loop-optimize"},
                            0,
                            true,
                            LOOP_GROWTH " +ivopts +tree-parallelize-loops"},
    SKIPS("tree-pta", true),
    SKIPS("expensive-optimizations", true),
    SKIPS("cse-follow-jumps", false),
    SKIPS("rerun-cse-after-loop", false),
    SKIPS("dse", false),
    SKIPS("ira-hoist-pressure", false),
    TRIES("", PARAM("max-hoist-depth", 2)),
    TRIES("", PARAM("gcse-cost-distance-ratio", 1), PARAM("gcse-cost-distance-ratio", 100)),
    TRIES("", PARAM("gcse-unrestricted-cost", 0)),
    TRIES("", PARAM("sink-frequency-threshold", 0), PARAM("sink-frequency-threshold", 100)),
    TRIES("", PARAM("lim-expensive", 1)),
    TRIES("", PARAM("max-cse-path-length", 2)),
    TRIES("", PARAM("max-combine-insns", 2)),

    /* Clang's loops. The first two are options of its own; the others have only pragmas there. */
    [KNOB_VECTORIZE] = TRIES("tree-vectorize", "-fno-vectorize"),
    [KNOB_SLP] = TRIES("tree-slp-vectorize", "-fno-slp-vectorize"),
    [KNOB_VECTOR_WIDTH] =
        COUNTS("vectorize-width", 2, 4, 8, 16, "vectorize tree-vectorize prefer-vector-width"),
    [KNOB_INTERLEAVE] =
        COUNTS("interleave-count", 1, 2, 4, 8, "vectorize tree-vectorize unroll-loops"),
    [KNOB_UNROLL_COUNT] = COUNTS("unroll-count", 2, 3, 4, 8, "unroll-loops"),
    [KNOB_RUNTIME_UNROLL] = TRIES("unroll-loops", "-fno-runtime-unroll"),
    [KNOB_DISTRIBUTE] = TRIES("", "-fdistribute-loops"),

    /* Passes that Clang may leave out: on its IR, */
    SKIPS("licm", false),
    SKIPS("vector-combine", false),
    SKIPS("loop-sink", false),

    /* and in its back end. */
    [KNOB_CLANG_BACKEND] = SKIPS("loop-reduce", false),
    SKIPS("constant-hoisting", false),
    SKIPS("early-tail-duplication", false),
    SKIPS("tail-duplication", false),
    SKIPS("cmov-conversion", false),
    SKIPS("early-machine-licm", false),
    SKIPS("machine-licm", false),
    SKIPS("machine-cse", false),
    SKIPS("machine-sink", false),
    SKIPS("machine-scheduler", false),
    SKIPS("machine-combiner", false),
    SKIPS("branch-folding", false),
    SKIPS("block-placement", false),
    SKIPS("fixup-setcc", false),
    SKIPS("fixup-byte-word", false),

    [KNOB_CLANG_SIZE_ONLY] = SKIPS("gvn", true),
    SKIPS("jump-threading", true),
    SKIPS("correlated-propagation", true),
    SKIPS("reassociate", true),
    SKIPS("indvars", true),
    SKIPS("loop-unswitch", true),
    SKIPS("early-cse", true),
    SKIPS("instcombine", true),
    SKIPS("simplifycfg", true),

    /* On x86, a local takes a byte less to address from the frame pointer. None is ever taken away.
     */
    [KNOB_FRAME_POINTER] = TRIES("+omit-leaf-frame-pointer", "-fno-omit-frame-pointer"),

    [KNOB_ALIGN_FUNCTION] = {{"-falign-functions=32", "-falign-functions=64"}, 2, false, ""},

    /* Prefer small code from here on. Only a measured profile can say where that is wise. */
    [KNOB_SMALL] = {{"-Os", "-Oz"},
                    0,
                    false,
                    ALIGNMENT
                    " " LOOP_GROWTH " +tracer +optimize-strlen +schedule-insns +reorder-blocks "
                    "+reorder-blocks-and-partition +reorder-blocks-algorithm +split-paths"},
};

#define FOUR_VALUES(name, a, b, c, d, parents)                                                     \
    {                                                                                              \
        {PARAM(name, a), PARAM(name, b), PARAM(name, c), PARAM(name, d)}, 4, false, parents        \
    }

const struct knob file_knobs[] = {
    [FILE_KNOB_PROFILE] = {{"-fprofile-use"}, 1, false, "auto-profile branch-probabilities"},
    [FILE_KNOB_LTO] = {{"-flto"}, 1, false, ""},
    FOUR_VALUES("max-inline-insns-auto", 5, 30, 80, 200, "inline-limit"),
    FOUR_VALUES("max-inline-insns-single", 20, 200, 400, 1000, "inline-limit"),
    VALUES("inline-heuristics-hint-percent", 600, 1500),
    VALUES("inline-min-speedup", 5, 15),
    VALUES("inline-unit-growth", 10, 150),
    VALUES("large-function-growth", 20, 400),
    VALUES("large-function-insns", 500, 10000),
    VALUES("early-inlining-insns", 14, 40),
    OFF("ipa-cp-clone", "ipa-cp"),
    VALUES("ipa-cp-eval-threshold", 50, 200),
    ON("inline-functions-called-once", ""),
    [FILE_KNOB_CLANG] = {{"-finline-threshold=75", "-finline-threshold=500",
                          "-finline-threshold=1000", "-finline-threshold=2500"},
                         4,
                         false,
                         "inline inline-functions inline-hint-functions"},
};

const struct knob_table function_knob_table = {knobs, KNOB_COUNT};
const struct knob_table file_knob_table = {file_knobs, FILE_KNOB_COUNT};

bool knob_is_for(size_t knob, enum family family)
{
    return knob == KNOB_UNROLL || knob >= KNOB_FRAME_POINTER ||
           (knob >= KNOB_CLANG) == (family == FAMILY_CLANG);
}

bool file_knob_is_for(size_t knob, enum family family)
{
    return knob < FILE_KNOB_FIRST_INLINING || (knob >= FILE_KNOB_CLANG) == (family == FAMILY_CLANG);
}

/* -Os on a command line also changes the preprocessed text. */
bool knob_has_option(size_t knob)
{
    return knob <= KNOB_SLP || knob == KNOB_ALIGN_FUNCTION;
}

bool knob_is_size_only(size_t knob)
{
    return (knob >= KNOB_GCC_SIZE_ONLY && knob < KNOB_CLANG) ||
           (knob >= KNOB_CLANG_SIZE_ONLY && knob < KNOB_ALIGN_FUNCTION);
}

size_t knob_learnt_options(size_t knob, enum family family)
{
    if (family == FAMILY_GCC)
        return knobs[knob].non_default_count;
    if (!knob_is_for(knob, family) || knob >= KNOB_CLANG_SIZE_ONLY)
        return 0;
    size_t count = 0;
    while (count < KNOB_MOST_OPTIONS && knobs[knob].options[count])
        count++;
    return count;
}

bool knob_find(const struct knob_table *table, const char *option, size_t length, size_t *knob,
               size_t *choice)
{
    for (*knob = 0; *knob < table->count; ++*knob) {
        for (*choice = 0; *choice < KNOB_MOST_OPTIONS; ++*choice) {
            const char *const spelling = table->knobs[*knob].options[*choice];
            if (spelling && strncmp(spelling, option, length) == 0 && !spelling[length])
                return true;
        }
    }
    return false;
}

const char *knob_option_name(const char *option, size_t *length)
{
    static const char *const prefixes[] = {"--param=", "-fno-", "-f", "-mno-", "-m"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        const size_t skipped = strlen(prefixes[i]);
        if (strncmp(option, prefixes[i], skipped) == 0) {
            *length = strcspn(option + skipped, "=");
            return option + skipped;
        }
    }
    return NULL;
}
