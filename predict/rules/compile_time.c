#include "predict/rules/compile_time.h"

/* The passes that take most time, and that code can do without. */
static const char *const off_when_cold[FAMILY_COUNT] = {
    [FAMILY_GCC] =
        "-fno-tree-loop-vectorize -fno-tree-slp-vectorize -fno-tree-pre "
        "-fno-code-hoisting -fno-tree-vrp -fno-tree-dominator-opts -fno-thread-jumps "
        "-fno-tree-loop-optimize -fno-tree-pta -fno-expensive-optimizations -fno-gcse "
        "-fno-rerun-cse-after-loop -fno-cse-follow-jumps -fno-dse -fno-forward-propagate "
        "-fno-cprop-registers -fno-schedule-insns2",
    [FAMILY_CLANG] = "-fno-vectorize -fno-slp-vectorize -fno-unroll-loops -fno-vector-combine "
                     "-fno-gvn -fno-jump-threading -fno-correlated-propagation -fno-indvars "
                     "-fno-loop-unswitch -fno-loop-reduce -fno-machine-scheduler "
                     "-fno-early-machine-licm -fno-machine-sink -fno-machine-combiner",
};

/* The subset that does least for speed, which even hot code can do without. */
static const char *const off_when_hot[FAMILY_COUNT] = {
    [FAMILY_GCC] = "-fno-rerun-cse-after-loop -fno-cse-follow-jumps -fno-dse -fno-cprop-registers "
                   "-fno-schedule-insns2",
    [FAMILY_CLANG] = "",
};

struct prediction compile_time_predict(const struct model_input *function, enum family family)
{
    struct prediction prediction = {.share = model_input_share(function),
                                    .note = "it may be hot, so it keeps the passes that matter"};
    choices_parse(SCOPE_FUNCTION, off_when_hot[family], &prediction.choices);
    /* A kernel that is wrongly taken for cold loses far more than other code. */
    if (function->hotness < function->predictor->cold && !function->is_kernel) {
        prediction.note = "similar functions were cold, so the costly passes are left out";
        choices_parse(SCOPE_FUNCTION, off_when_cold[family], &prediction.choices);
    }
    return prediction;
}
