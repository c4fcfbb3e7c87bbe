#include "predict/rules/speed.h"

#include "predict/rules/compile_time.h"
#include "predict/rules/cpu.h"

/* Limits on the predicted hotness, where 1 is the program's average. On the training programs, code
 * below `cold` is a third of the bytes and a fifteenth of the time. */
static const double cold = 0.4, hot = 1;
/* Limits on a function's measured share of the time. Below the first, even twice the speed would
 * not show. */
static const double small_share = 0.005, large_share = 0.05;
/* A function with this percentage of its work in kernels keeps -O3 however cold it seems. Those
 * have nine tenths of what -O3 gains on loops. */
enum { LEAST_KERNEL_WORK = 25 };

/* What a byte costs, where 1 is its price for `speed`. The limits on hotness rise with it. */
static double price_of_bytes(const struct speed_context *context)
{
    return context->objective == OBJECTIVE_BALANCED ? 1.5 : 1;
}

static const char *const compact_layout[FAMILY_COUNT] = {
    [FAMILY_GCC] =
        "-freorder-blocks-algorithm=simple -falign-loops=1 -falign-jumps=1 -falign-functions=4",
    [FAMILY_CLANG] = "-fno-runtime-unroll"};
static const char *const less_padding[FAMILY_COUNT] = {
    [FAMILY_GCC] = "-falign-jumps=1", [FAMILY_CLANG] = ""};

/* A model with no measurements over -O3 can still tell hot functions from cold ones. */
static enum base_level base_of(const struct speed_context *context)
{
    return context->model->speeds[BASE_O3][context->family].compiler ? BASE_O3 : BASE_O2;
}

bool speed_has_model(const struct speed_context *context)
{
    return context->model && context->model->speeds[base_of(context)][context->family].compiler;
}

static struct model_input input_for(const struct speed_context *context,
                                    const struct speed_evidence *evidence)
{
    return evidence->features.known[GROUP_SOURCE] && speed_has_model(context)
               ? model_input_make(&context->model->speeds[base_of(context)][context->family],
                                  &evidence->features, evidence->seen_share)
               : (struct model_input){.features = evidence->features};
}

struct choices speed_inlining(enum family family)
{
    struct choices choices = {0};
    choices_parse(SCOPE_FILE, family == FAMILY_GCC ? GCC_O3_INLINING : "-O3", &choices);
    return choices;
}

/* Clang's level reaches the cold functions too. */
bool speed_raises_inlining(const struct speed_context *context)
{
    return string_equal(context->level, "2") && objective_is_run_time(context->objective) &&
           (context->family == FAMILY_GCC || price_of_bytes(context) == 1);
}

/* The source shows less than the IR will, and nothing of the functions that disappear into their
 * callers. So one that is short, or is called from a loop, is never taken for cold. */
bool speed_keeps_inlining(const struct speed_context *context,
                          const struct speed_evidence *evidence)
{
    enum { LEAST_TOKENS = 60 };
    const struct features *const features = &evidence->features;
    if (!features->known[GROUP_SOURCE] || !speed_has_model(context) || base_of(context) != BASE_O3)
        return false;
    if (context->sampled || evidence->seen_share > 0)
        return evidence->seen_share <= 0;
    const double limit = price_of_bytes(context) * (features_show_loop(features) ? cold : 2 * cold);
    return features->of[SOURCE_TOKENS] >= LEAST_TOKENS &&
           features->of[SOURCE_CALL_LOOP_DEPTH] == 0 &&
           input_for(context, evidence).hotness < limit;
}

static void add(struct prediction *prediction, const char *options)
{
    struct choices more;
    choices_parse(SCOPE_FUNCTION, options, &more);
    choices_merge(&prediction->choices, &more);
}

/* Without the IR, the source cannot show what inlining will bring, so any loop counts. */
static bool has_kernel(const struct features *features)
{
    return features->known[GROUP_IR] ? features->of[IR_WORK_IN_KERNELS] >= LEAST_KERNEL_WORK
                                     : features_show_loop(features);
}

/* The inline path of a comparison or of getc() takes about 20 bytes, and that of a copy 100. */
static void add_libc_paths(const struct features *features, const struct speed_context *context,
                           double hotness, struct prediction *prediction)
{
    if (features->of[IR_STREAM_CALLS] > 0 && context->may_inline_stdio)
        add(prediction, "-finline-stdio");
    if (features->of[IR_STRING_CALLS] > 0 && (hotness >= cold || features_show_loop(features)))
        add(prediction, hotness < cold ? "-finline-libc=loops" : "-finline-libc");
    if (features->of[IR_COPY_CALLS] > 0 && hotness >= hot)
        add(prediction, "-finline-copies");
}

static void add_alignment(const struct speed_context *context, struct prediction *prediction)
{
    if (cpu_gains_from_alignment(context->cpu))
        add(prediction, context->family == FAMILY_GCC ? "-falign-functions=64 -falign-loops=32"
                                                      : "-falign-functions=64");
}

static void add_loop_options(const struct features *features, const struct speed_context *context,
                             struct prediction *prediction)
{
    if (context->family == FAMILY_GCC) {
        add(prediction, level_adds("3"));
        add(prediction, "-fpeel-inner-loops");
    }
    if (has_kernel(features))
        add(prediction, "-fdispatch=avx2");
    if (features_show_nest(features))
        add(prediction, "-fjam-loops -ftile-loops");
    prediction->note =
        has_kernel(features) ? "it has a loop kernel" : "it has a loop, and may be hot";
}

/* The compiler then knows which of the function's loops are hot, and spends bytes only on those. */
static struct prediction decide_with_counts(const struct speed_context *context,
                                            const struct features *features)
{
    struct prediction prediction = {.note = "it has counts in the profile"};
    add(&prediction,
        context->family == FAMILY_GCC ? "-fpeel-inner-loops -fdispatch=avx2" : "-fdispatch=avx2");
    if (features_show_nest(features))
        add(&prediction, "-fjam-loops -ftile-loops");
    add_libc_paths(features, context, hot, &prediction);
    choices_drop_user_options(&prediction.choices, context->raised);
    return prediction;
}

/* Changes the options so far by the candidate that should gain most over -O3, if any pays. */
static void add_best_candidate(const struct model_input *function, double price,
                               struct prediction *prediction)
{
    struct prediction best = scores_predict(function, price);
    if (choices_is_empty(&best.choices))
        return;
    choices_merge(&prediction->choices, &best.choices);
    best.choices = prediction->choices;
    best.note = string_format("%s; similar functions gained over -O3", prediction->note);
    *prediction = best;
}

/* For a function that got no sample in a run of its program. Another input may well run it, so
 * only code that should be cold anyway is built for size. */
static void predict_unseen(const struct features *features, double hotness,
                           const struct speed_context *context, struct prediction *prediction)
{
    if (has_kernel(features)) {
        prediction->note =
            "no run has spent time in it, but it has a loop kernel, so it stays as it is";
    } else if (hotness < hot) {
        add(prediction, "-Os");
        prediction->note = "no run has spent time in it, so it is made small";
    } else {
        add(prediction, compact_layout[context->family]);
        prediction->note = "no run has spent time in it, so it is laid out compactly";
    }
}

static struct prediction decide_by_hotness(const struct speed_context *context,
                                           const struct model_input *function)
{
    const struct features *const features = &function->features;
    const bool seen = function->seen_share > 0;
    const double price = price_of_bytes(context);
    const double hotness = (function->model ? function->hotness : cold) / price;
    struct prediction prediction = {.share = model_input_share(function), .note = "it has no loop"};
    /* What the user's own level gives is never taken away. */
    const bool may_shrink = string_equal(context->level, "2");
    if (context->sampled && !seen && function->model && may_shrink) {
        predict_unseen(features, hotness, context, &prediction);
        return prediction;
    }
    if (seen && function->seen_share < small_share && may_shrink) {
        prediction.note = "a run has spent little time in it";
        return prediction;
    }
    /* At the lowest price, a kernel pays however cold it seems. At a higher one, it must be as hot
     * as other code must be at the lowest. */
    const bool may_be_hot =
        hotness >= hot || (has_kernel(features) && (price == 1 || hotness * price >= hot));
    if (may_be_hot)
        add_alignment(context, &prediction);
    if (!may_be_hot && !seen && (function->model || price > 1)) {
        if (may_shrink)
            add(&prediction, (hotness < cold ? compact_layout : less_padding)[context->family]);
        prediction.note =
            hotness < cold ? "similar functions were cold" : "similar functions took little time";
    } else if (features_show_loop(features)) {
        add_loop_options(features, context, &prediction);
        if (may_shrink && context->family == FAMILY_GCC && function->model &&
            (seen ? function->seen_share < large_share : hotness < hot))
            add(&prediction, "-fno-peel-epilogues");
        if (function->model && base_of(context) == BASE_O3)
            add_best_candidate(function, price, &prediction);
    }
    add_libc_paths(features, context, seen ? hot : hotness, &prediction);
    prediction.note = seen ? "a run has spent time in it" : prediction.note;
    choices_drop_user_options(&prediction.choices, context->raised);
    return prediction;
}

struct prediction speed_decide(const struct speed_context *context,
                               const struct speed_evidence *evidence)
{
    if (evidence->has_counts)
        return decide_with_counts(context, &evidence->features);
    const struct model_input function = input_for(context, evidence);
    return context->objective == OBJECTIVE_COMPILE_TIME && function.model
               ? compile_time_predict(&function, context->family)
               : decide_by_hotness(context, &function);
}
