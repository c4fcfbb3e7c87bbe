#include "tune/search/mutation_set.h"

#include "base/arena.h"
#include "predict/model/scores.h"
#include "predict/model/size.h"

#include <math.h>

/* Even a choice that never mattered in training may matter this much. */
static const double least_spread = 0.012;
/* The model knows little of Clang's knobs, and nothing of one more pass or of doing without the
 * stock ones. */
static const double clang_spread = 0.025, pass_spread = 0.006, replacing_spread = 0.03;

static const char passes_about_loops[] = "*roll* *loop* *licm";

static const char *const prerequisites[][2] = {
    {"--param=max-*unroll* *-in-unroller", "-funroll-loops"},
    {"--param=max-completely-*", "-fpeel-loops"},
    {"--param=max-unswitch-*", "-funswitch-loops"},
    {"--param=vect-* -fdispatch=*", "-fvect-cost-model=dynamic"},
    {"-fjam-width=* -ftile-loops*", "-fjam-loops"},
    {"-fsched-pressure", "-fschedule-insns"},
    {"--param=ipa-cp-*", "-fipa-cp-clone"},
};

#define LIKE_O1                                                                                    \
    "-fno-tree-*-vectorize -fno-predictive-commoning -fno-tree-pre -fno-code-hoisting "            \
    "-fno-tree-vrp -fno-gcse -fno-tree-tail-merge -fno-crossjumping -fno-caller-saves "            \
    "-fno-schedule-insns2 -fno-tracer -fno-split-loops "

static const char *const presets[PRESET_COUNT] = {
    [PRESET_EAGER] =
        "-fvect-cost-model=dynamic -funroll-loops -fpeel-loops -funswitch-loops -fsplit-* "
        "-ftree-partial-pre -fgcse-after-reload -floop-* -fversion-* "
        "--param=max-completely-*=[36]* *-auto=200 *-single=400 *-percent=600 *-unit-growth=150 "
        "*-function-growth=400 *-function-insns=10000 *-inlining-insns=14 "
        "-fdispatch=* -fjam-loops -fpeel-inner-loops -funroll-count=4 -finterleave-count=4 "
        "-finline-threshold=1000",
    [PRESET_LEAN] =
        LIKE_O1 "-fno-thread-jumps *-algorithm=simple -fno-vectorize -fno-slp-vectorize "
                "-fno-runtime-unroll -fno-*tail-duplication",
    [PRESET_BARE] =
        LIKE_O1 "-fno-tree-fre -fno-tree-dominator-opts -fno-tree-ccp "
                "-fno-tree-copy-prop -fno-tree-forwprop -fno-tree-reassoc "
                "-fno-loop-reduce -fno-cmov-conversion -fno-machine-s* -fno-*machine-licm",
};

static const char *spelling_of(const struct mutation *mutation)
{
    if (mutation->kind == MUTATION_KNOB)
        return knobs[mutation->knob].options[mutation->value - 1];
    static const char *const around[][2] = {[MUTATION_BEFORE] = {"", ",stock"},
                                            [MUTATION_AFTER] = {"stock,", ""},
                                            [MUTATION_REPLACE] = {"", ""}};
    return string_format(ORDER_OPTION "%s%s%s", around[mutation->kind][0],
                         pass_table[mutation->value].name, around[mutation->kind][1]);
}

/* Gives each mutation its presets and its prerequisite. A prerequisite that is not in the list is
 * already in force, or is the user's to decide. */
static void add_presets_and_prerequisites(struct mutations *mutations)
{
    for (size_t i = 0; i < mutations->count; i++) {
        for (enum preset preset = 0; preset < PRESET_COUNT; preset++)
            if (mutations->items[i].kind == MUTATION_KNOB &&
                string_matches(spelling_of(&mutations->items[i]), presets[preset]))
                mutations->items[i].presets |= (uint8_t)(1U << preset);
        mutations->items[i].needs = -1;
        for (size_t rule = 0; rule < COUNT_OF(prerequisites); rule++) {
            if (!string_matches(spelling_of(&mutations->items[i]), prerequisites[rule][0]))
                continue;
            for (size_t j = 0; j < mutations->count; j++)
                if (string_equal(spelling_of(&mutations->items[j]), prerequisites[rule][1]))
                    mutations->items[i].needs = (int)j;
        }
    }
}

/* How much a choice mattered, for better or worse, over all the training functions. */
static double spread_in_training(const struct knn_index *timed, size_t knob, size_t choice)
{
    double squares = 0;
    for (size_t i = 0; i < timed->names.count; i++) {
        const double gain = neighbour_effect(timed, i, knob, choice).gain;
        squares += gain * gain / (double)timed->names.count;
    }
    return timed->names.count > 0 ? sqrt(squares) : least_spread;
}

static void set_prior(enum family family, const struct knn_index *timed,
                      const struct knn_result *near, bool raised, struct mutation *mutation)
{
    /* Training measured only the options that differ from -O2. Going back to -O2's value is taken
     * to matter as much. */
    const bool undoes = mutation->value > knob_learnt_options(mutation->knob, family);
    const size_t choice = undoes ? 0 : mutation->value - 1U;
    const struct effect like = knn_effect(timed, near, mutation->knob, choice);
    mutation->growth = undoes ? -like.growth : like.growth;
    mutation->gain = raised || undoes ? 0 : like.gain;
    mutation->spread = hypot(family == FAMILY_GCC ? least_spread : clang_spread,
                             1.5 * spread_in_training(timed, mutation->knob, choice));
}

/* For a knob that only a search for size tries. One that sets none of GCC's options is a pass of
 * the plugin's own, which exists only for some instruction sets. */
static bool is_tried_for_size(const struct base_options *base_options, size_t knob)
{
    if (!base_options->for_size)
        return false;
    struct choices own = {0};
    size_target_add_own_passes(size_target_of(base_options->compiler), &own);
    return own.of[knob] || !knob_has(knob, KNOB_SETS_NO_GCC_OPTION);
}

static void add_knobs(const struct base_options *base_options, const struct model *model,
                      const struct features *features, struct mutations *mutations)
{
    static const struct speed_model none;
    const struct speed_model *const speed =
        model ? &model->speeds[BASE_O2][base_options->family] : &none;
    const struct feature_vector feature_vector = scaler_transform(&speed->scaler, features);
    const struct knn_result near = features->known[GROUP_SOURCE]
                                       ? knn_search(&speed->timed, &feature_vector, features->known)
                                       : (struct knn_result){0};
    const bool gcc = base_options->family == FAMILY_GCC;
    struct choices raised = {0};
    if (gcc)
        choices_parse(SCOPE_FUNCTION, level_adds(base_options->level), &raised);
    for (size_t knob = 0; gcc && base_options->profiled && knob < KNOB_COUNT; knob++)
        if (knob_has(knob, KNOB_IMPLIED_BY_PROFILE))
            raised.of[knob] = 1;
    const bool every_choice = !gcc || string_matches(base_options->level, "1 s z");
    const struct reserved_knobs reserved = knobs_reserved_by(base_options->options);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (!knob_fits(knob, SCOPE_FUNCTION) || knob_has(knob, KNOB_NOT_SEARCHED) ||
            reserved.of[knob] || !knob_is_for(knob, base_options->family) ||
            (knob_has(knob, KNOB_NEEDS_NEST) &&
             (base_options->for_size || !features_show_nest(features))) ||
            (knob_has(knob, KNOB_SIZE_ONLY) && !is_tried_for_size(base_options, knob)))
            continue;
        const size_t option_count =
            raised.of[knob] || every_choice || knob_has(knob, KNOB_SIZE_ONLY)
                ? KNOB_MOST_OPTIONS
                : knobs[knob].non_default_count;
        for (size_t i = 0; i < option_count && knobs[knob].options[i]; i++) {
            if (raised.of[knob] == i + 1 ||
                (i == 0 && knob_has(knob, KNOB_PREVENTS_SELECTS) && !base_options->has_no_secrets))
                continue;
            struct mutation *const mutation = ARENA_PUSH(mutations->items, mutations->count);
            *mutation = (struct mutation){.knob = (uint8_t)knob, .value = (uint8_t)(i + 1)};
            set_prior(base_options->family, &speed->timed, &near, raised.of[knob], mutation);
        }
    }
}

/* The model has no measurements of these two, which gain much on a few loops and nothing on the
 * rest. */
static void add_vector_knobs(const struct base_options *base_options, struct mutations *mutations)
{
    static const enum knob_name added[] = {KNOB_PEEL_INNER_LOOPS, KNOB_DISPATCH};
    const struct reserved_knobs reserved = knobs_reserved_by(base_options->options);
    for (size_t i = 0; !base_options->for_size && i < COUNT_OF(added); i++)
        if (knob_is_for(added[i], base_options->family) && !reserved.of[added[i]])
            *ARENA_PUSH(mutations->items, mutations->count) =
                (struct mutation){.knob = (uint8_t)added[i],
                                  .value = 1,
                                  .gain = 0.005,
                                  .spread = 0.04,
                                  .growth = 0.1};
}

static void add_passes(const struct base_options *base_options, struct mutations *mutations)
{
    const struct reserved_knobs reserved = knobs_reserved_by(base_options->options);
    for (size_t pass = PASS_STOCK + 1; pass < PASS_COUNT; pass++)
        for (enum mutation_kind kind = MUTATION_BEFORE; kind <= MUTATION_AFTER; kind++)
            if (pass_table[pass].in[base_options->family] && !reserved.passes[pass])
                *ARENA_PUSH(mutations->items, mutations->count) =
                    (struct mutation){.kind = kind, .value = (uint8_t)pass, .spread = pass_spread};
    *ARENA_PUSH(mutations->items, mutations->count) = (struct mutation){.kind = MUTATION_REPLACE,
                                                                        .value = PASS_STOCK + 1,
                                                                        .gain = -replacing_spread,
                                                                        .spread = replacing_spread};
}

/* Where the size model has measured a mutation, it knows better than the speed model. */
static void set_size_priors(const struct size_model *sizes, const struct features *features,
                            struct mutations *mutations)
{
    const double *const growths = size_expected_growths(sizes, features);
    for (struct mutation *mutation = mutations->items;
         mutation < mutations->items + mutations->count; mutation++) {
        for (size_t i = 0; i < sizes->candidates.count; i++)
            if (string_equal(sizes->candidates.items[i], spelling_of(mutation)))
                mutation->growth = growths[i];
        mutation->gain = -mutation->growth;
        mutation->spread = hypot(least_spread, mutation->growth / 2);
    }
}

struct mutations mutations_for_function(const struct base_options *base_options,
                                        const struct model *model, const struct features *features)
{
    struct mutations mutations = {0};
    add_knobs(base_options, model, features, &mutations);
    add_vector_knobs(base_options, &mutations);
    add_passes(base_options, &mutations);
    if (base_options->for_size)
        set_size_priors(model ? model_for_size(model, base_options->compiler)
                              : &(const struct size_model){0},
                        features, &mutations);
    /* C++ hides loops in the library's templates, so there only the machine code can tell. */
    const bool loopless =
        !base_options->lto &&
        (base_options->cplusplus
             ? features->known[GROUP_ELF] && features->of[ELF_BACKWARD_BRANCHES] == 0
             : features->known[GROUP_SOURCE] && !features_show_loop(features));
    for (struct mutation *mutation = mutations.items;
         loopless && mutation < mutations.items + mutations.count; mutation++)
        if (mutation->kind == MUTATION_KNOB
                ? knob_has(mutation->knob, KNOB_ABOUT_LOOPS)
                : string_matches(spelling_of(mutation), passes_about_loops))
            *mutation = (struct mutation){mutation->kind, mutation->knob, mutation->value,
                                          .spread = least_spread / 4};
    add_presets_and_prerequisites(&mutations);
    return mutations;
}

/* The model does not know the inlining settings one by one. More of each tends to help speed, and
 * to cost bytes. */
static const struct {
    const char *options;
    double gain, spread, growth;
} inlining[] = {
    {"*-auto=5 *-single=20 *unit-growth=10 *-threshold=75", -0.005, 0.01, -0.03},
    {"*-auto=30 *-threshold=500", 0.006, 0.02, 0.06},
    {"*-auto=80 *-threshold=1000", 0.01, 0.025, 0.15},
    {"*-auto=200 *-threshold=2500", 0.008, 0.025, 0.25},
    {"*-single=*", 0.003, 0.015, 0.03},
    {"*unit-growth=150 *hint-percent=* *min-speedup=*", 0.002, 0.01, 0.03},
    {"*early-inlining*", 0.002, 0.015, 0.05},
    {"*called-once", 0.002, 0.02, 0},
    {"*", 0, 0.008, 0.01},
};

struct mutations mutations_for_file(const struct base_options *base_options)
{
    const struct reserved_knobs reserved = knobs_reserved_by(base_options->options);
    struct mutations mutations = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (knobs[knob].phase != PHASE_INLINING || knob_has(knob, KNOB_NOT_SEARCHED) ||
            reserved.of[knob])
            continue;
        for (size_t i = 0; i < knobs[knob].non_default_count; i++) {
            const char *const option = knobs[knob].options[i];
            /* A profile counts the code as it is after early inlining, and turns cloning on. */
            if (!knob_is_for(knob, base_options->family) ||
                (base_options->profiled &&
                 string_matches(option, "*early-inlining* -fipa-cp-clone")))
                continue;
            size_t row = 0;
            while (!string_matches(option, inlining[row].options))
                row++;
            *ARENA_PUSH(mutations.items, mutations.count) = (struct mutation){
                .knob = (uint8_t)knob,
                .value = (uint8_t)(i + 1),
                .gain = base_options->for_size ? -inlining[row].growth : inlining[row].gain,
                .spread = inlining[row].spread,
                .growth = inlining[row].growth,
            };
        }
    }
    add_presets_and_prerequisites(&mutations);
    return mutations;
}
