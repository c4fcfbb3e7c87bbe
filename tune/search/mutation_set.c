#include "tune/search/mutation_set.h"

#include "base/arena.h"
#include "predict/model/size.h"
#include "predict/model/speed.h"

#include <math.h>

/* Even a choice that never mattered in training may matter this much. */
static const double least_spread = 0.012;
/* The model knows little of Clang's knobs, and nothing of one more pass or of doing without the
 * stock ones. */
static const double clang_spread = 0.025, pass_spread = 0.006, replacing_spread = 0.03;

static const char added_by_profile[] =
    "-fgcse-after-reload -floop-interchange -floop-unroll-and-jam -fpeel-loops "
    "-fpredictive-commoning -fsplit-loops -ftracer -ftree-loop-distribution -funroll-loops "
    "-funswitch-loops -fvect-cost-model=dynamic -fversion-loops-for-strides -fweb "
    "-frename-registers";

static const char about_loops[] =
    "*-vect-* *vect-[cem]* *roll* *peel* *loop* *ivopts *=iv-* "
    "*unswitch* *commoning *tree-ch *scev* -fno-vectorize *-width=* *-count=* *licm";

static const char *const prerequisites[][2] = {
    {"--param=max-*unroll* *-in-unroller", "-funroll-loops"},
    {"--param=max-completely-*", "-fpeel-loops"},
    {"--param=max-unswitch-*", "-funswitch-loops"},
    {"--param=vect-*", "-fvect-cost-model=dynamic"},
    {"-fsched-pressure", "-fschedule-insns"},
    {"--param=ipa-cp-*", "-fipa-cp-clone"},
};

#define LIKE_O1                                                                                    \
    "-fno-tree-*-vectorize -fno-predictive-commoning -fno-tree-pre -fno-code-hoisting "            \
    "-fno-tree-vrp -fno-gcse -fno-tree-tail-merge -fno-crossjumping -fno-caller-saves "            \
    "-fno-schedule-insns2 -fno-tracer -fno-split-loops "

static const char *const themes[THEME_COUNT] = {
    [THEME_EAGER] =
        "-fvect-cost-model=dynamic -funroll-loops -fpeel-loops -funswitch-loops -fsplit-* "
        "-ftree-partial-pre -fgcse-after-reload -floop-* -fversion-* "
        "--param=max-completely-*=[36]* *-auto=200 *-single=400 *-percent=600 *-unit-growth=150 "
        "*-function-growth=400 *-function-insns=10000 *-inlining-insns=40 "
        "-funroll-count=4 -finterleave-count=4 -finline-threshold=1000",
    [THEME_LEAN] = LIKE_O1 "-fno-thread-jumps *-algorithm=simple -fno-vectorize -fno-slp-vectorize "
                           "-fno-runtime-unroll -fno-*tail-duplication",
    [THEME_BARE] =
        LIKE_O1 "-fno-tree-fre -fno-tree-dominator-opts -fno-tree-ccp "
                "-fno-tree-copy-prop -fno-tree-forwprop -fno-tree-reassoc "
                "-fno-loop-reduce -fno-cmov-conversion -fno-machine-s* -fno-*machine-licm",
};

static const char *spelling_of(const struct knob_table *table, const struct move *move)
{
    if (move->kind == MOVE_KNOB)
        return table->knobs[move->knob].choices[move->value - 1];
    static const char *const around[][2] = {
        [MOVE_BEFORE] = {"", ",stock"}, [MOVE_AFTER] = {"stock,", ""}, [MOVE_REPLACE] = {"", ""}};
    return string_format(ORDER_OPTION "%s%s%s", around[move->kind][0], pass_table[move->value].name,
                         around[move->kind][1]);
}

/* Gives each move its themes and its prerequisite. One that is not among the moves is already in
 * force, or is the user's to decide. */
static void relate(const struct knob_table *table, struct moves *moves)
{
    for (size_t i = 0; i < moves->count; i++) {
        for (enum theme theme = 0; theme < THEME_COUNT; theme++)
            if (moves->items[i].kind == MOVE_KNOB &&
                string_matches(spelling_of(table, &moves->items[i]), themes[theme]))
                moves->items[i].themes |= (uint8_t)(1U << theme);
        moves->items[i].needs = -1;
        for (size_t rule = 0; rule < COUNT_OF(prerequisites); rule++) {
            if (!string_matches(spelling_of(table, &moves->items[i]), prerequisites[rule][0]))
                continue;
            for (size_t j = 0; j < moves->count; j++)
                if (string_equal(spelling_of(table, &moves->items[j]), prerequisites[rule][1]))
                    moves->items[i].needs = (int)j;
        }
    }
}

/* How much a choice mattered, for better or worse, over all the training functions. */
static double spread_in_training(const struct neighbourhood *timed, size_t knob, size_t choice)
{
    double squares = 0;
    for (size_t i = 0; i < timed->names.count; i++) {
        const double gain = neighbour_effect(timed, i, knob, choice).gain;
        squares += gain * gain / (double)timed->names.count;
    }
    return timed->names.count > 0 ? sqrt(squares) : least_spread;
}

static void expect(enum family family, const struct neighbourhood *timed,
                   const struct vicinity *near, bool raised, struct move *move)
{
    /* Training measured departures from -O2. Undoing one is taken to matter as much. */
    const bool undoes = move->value > knob_learnt_choices(move->knob, family);
    const size_t choice = undoes ? 0 : move->value - 1U;
    const struct effect like = vicinity_effect(timed, near, move->knob, choice);
    move->growth = undoes ? -like.growth : like.growth;
    move->gain = raised || undoes ? 0 : like.gain;
    move->spread = hypot(family == FAMILY_GCC ? least_spread : clang_spread,
                         1.5 * spread_in_training(timed, move->knob, choice));
}

static void add_knobs(const struct ground *ground, const struct model *model,
                      const struct features *features, struct moves *moves)
{
    static const struct speed_model none;
    const struct speed_model *const speed = model ? &model->speeds[ground->family] : &none;
    const struct point point = space_place(&speed->space, features);
    const struct vicinity near = features->known[GROUP_SOURCE]
                                     ? vicinity_of(&speed->timed, &point, features->known)
                                     : (struct vicinity){0};
    const bool gcc = ground->family == FAMILY_GCC;
    struct decision raised = {0};
    if (gcc)
        decision_parse(string_format("%s %s", level_adds(ground->level),
                                     ground->profiled ? added_by_profile : ""),
                       &raised);
    const bool every_choice = !gcc || string_matches(ground->level, "1 s z");
    const struct reserved_knobs reserved = knobs_reserved_by(ground->options);
    for (size_t knob = 0; knob < KNOB_ALIGN_FUNCTION; knob++) {
        if (reserved.of[knob] || !knob_is_for(knob, ground->family) ||
            (knob_is_frugal(knob) && !ground->for_size))
            continue;
        const size_t choices = raised.of[knob] || every_choice || knob_is_frugal(knob)
                                   ? KNOB_MOST_CHOICES
                                   : knobs[knob].departures;
        for (size_t i = 0; i < choices && knobs[knob].choices[i]; i++) {
            if (raised.of[knob] == i + 1)
                continue;
            struct move *const move = ARENA_PUSH(moves->items, moves->count);
            *move = (struct move){.knob = (uint8_t)knob, .value = (uint8_t)(i + 1)};
            expect(ground->family, &speed->timed, &near, raised.of[knob], move);
        }
    }
}

static void add_passes(const struct ground *ground, struct moves *moves)
{
    const struct reserved_knobs reserved = knobs_reserved_by(ground->options);
    for (size_t pass = PASS_STOCK + 1; pass < PASS_COUNT; pass++)
        for (enum move_kind kind = MOVE_BEFORE; kind <= MOVE_AFTER; kind++)
            if (pass_table[pass].in[ground->family] && !reserved.passes[pass])
                *ARENA_PUSH(moves->items, moves->count) =
                    (struct move){.kind = kind, .value = (uint8_t)pass, .spread = pass_spread};
    *ARENA_PUSH(moves->items, moves->count) = (struct move){.kind = MOVE_REPLACE,
                                                            .value = PASS_STOCK + 1,
                                                            .gain = -replacing_spread,
                                                            .spread = replacing_spread};
}

/* Where the size model has measured a move, it knows better than the speed model. */
static void expect_bytes(const struct size_model *sizes, const struct features *features,
                         struct moves *moves)
{
    const double *const growths = size_expect(sizes, features);
    for (struct move *move = moves->items; move < moves->items + moves->count; move++) {
        for (size_t i = 0; i < sizes->candidates.count; i++)
            if (string_equal(sizes->candidates.items[i], spelling_of(&function_knob_table, move)))
                move->growth = growths[i];
        move->gain = -move->growth;
        move->spread = hypot(least_spread, move->growth / 2);
    }
}

struct moves moves_for_function(const struct ground *ground, const struct model *model,
                                const struct features *features)
{
    struct moves moves = {0};
    add_knobs(ground, model, features, &moves);
    add_passes(ground, &moves);
    if (ground->for_size)
        expect_bytes(model ? &model->sizes[ground->family] : &(const struct size_model){0},
                     features, &moves);
    /* C++ hides loops in the library's templates, so there only the machine code can tell. */
    const bool loopless =
        !ground->lto &&
        (ground->cplusplus ? features->known[GROUP_ELF] && features->of[ELF_BACKWARD_BRANCHES] == 0
                           : features->known[GROUP_SOURCE] && !features_show_loop(features));
    for (struct move *move = moves.items; loopless && move < moves.items + moves.count; move++)
        if (string_matches(spelling_of(&function_knob_table, move), about_loops))
            *move = (struct move){move->kind, move->knob, move->value, .spread = least_spread / 4};
    relate(&function_knob_table, &moves);
    return moves;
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

struct moves moves_for_file(const struct ground *ground)
{
    const struct reserved_knobs reserved = knobs_reserved_in(&file_knob_table, ground->options);
    struct moves moves = {0};
    for (size_t knob = FILE_KNOB_FIRST_INLINING; knob < FILE_KNOB_COUNT; knob++) {
        for (size_t i = 0; !reserved.of[knob] && i < file_knobs[knob].departures; i++) {
            const char *const option = file_knobs[knob].choices[i];
            /* A profile counts the code as it is after early inlining, and turns cloning on. */
            if (!file_knob_is_for(knob, ground->family) ||
                (ground->profiled && string_matches(option, "*early-inlining* -fipa-cp-clone")))
                continue;
            size_t row = 0;
            while (!string_matches(option, inlining[row].options))
                row++;
            *ARENA_PUSH(moves.items, moves.count) = (struct move){
                .knob = (uint8_t)knob,
                .value = (uint8_t)(i + 1),
                .gain = ground->for_size ? -inlining[row].growth : inlining[row].gain,
                .spread = inlining[row].spread,
                .growth = inlining[row].growth,
            };
        }
    }
    relate(&file_knob_table, &moves);
    return moves;
}
