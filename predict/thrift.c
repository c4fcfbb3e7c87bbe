#include "predict/thrift.h"

#include "base/arena.h"

/* The passes that take most time, and that code can do without. */
static const char *const costly[FAMILY_COUNT] = {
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

/* Below this share of its program's time, a function is taken to be cold, unless it is worth
 * speeding up. */
static const double hot_share = 0.004;
/* The share of a hot function's time that leaving one pass out may be expected to cost. */
static const double most_loss = 0.001;

struct prediction thrift_predict(const struct model *model, enum family family,
                                 const struct features *features)
{
    struct prediction prediction = {.note = "it has no loop, so the costly passes are left out"};
    decision_parse(costly[family], &prediction.decision);
    if (!features_show_loop(features))
        return prediction;
    prediction.share = model_share(model, features);
    prediction.note = "similar functions were cold, so the costly passes are left out";
    const struct prediction for_speed = model_predict(model, features, NULL);
    if (prediction.share < hot_share && decision_is_empty(&for_speed.decision))
        return prediction;

    /* Only a pass whose absence has been measured can be predicted to gain nothing. */
    const uint64_t mark = arena_mark();
    struct effect(*const effects)[KNOB_MOST_CHOICES] = arena_alloc(KNOB_COUNT, sizeof *effects);
    model_expect(model, features, effects);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        const uint8_t value = prediction.decision.of[knob];
        if (value && (value > knobs[knob].departures || effects[knob][value - 1].gain < -most_loss))
            prediction.decision.of[knob] = 0;
    }
    arena_release(mark);
    prediction.note = decision_is_empty(&prediction.decision)
                          ? "it may be hot, so it gets every pass"
                          : "it may be hot, but these passes did nothing for similar functions";
    return prediction;
}
