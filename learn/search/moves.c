#include "learn/search/moves.h"

#include "base/arena.h"
#include "predict/neighbours.h"

#include <math.h>

/* Even a choice that never mattered in training may matter this much. */
static const double least_spread = 0.012;

static const char added_by_profile[] =
    "-fgcse-after-reload -floop-interchange -floop-unroll-and-jam -fpeel-loops "
    "-fpredictive-commoning -fsplit-loops -ftracer -ftree-loop-distribution -funroll-loops "
    "-funswitch-loops -fvect-cost-model=dynamic -fversion-loops-for-strides -fweb "
    "-frename-registers";

static const char about_loops[] = "*-vect-* *vect-[cem]* *roll* *peel* *loop* *ivopts *=iv-* "
                                  "*unswitch* *commoning *tree-ch *scev*";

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
        "*-function-growth=400 *-function-insns=10000 *-inlining-insns=40",
    [THEME_LEAN] = LIKE_O1 "-fno-thread-jumps *-algorithm=simple",
    [THEME_BARE] = LIKE_O1 "-fno-tree-fre -fno-tree-dominator-opts -fno-tree-ccp "
                           "-fno-tree-copy-prop -fno-tree-forwprop -fno-tree-reassoc",
};

static const char *spelling_of(const struct knob_table *table, const struct move *move)
{
    return table->knobs[move->knob].choices[move->value - 1];
}

/* Gives each move its themes and its prerequisite. One that is not among the moves is already in
 * force, or is the user's to decide. */
static void relate(const struct knob_table *table, struct moves *moves)
{
    for (size_t i = 0; i < moves->count; i++) {
        for (enum theme theme = 0; theme < THEME_COUNT; theme++)
            if (string_matches(spelling_of(table, &moves->items[i]), themes[theme]))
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
static double spread_in_training(const struct model *model, size_t knob, size_t choice)
{
    double squares = 0;
    for (size_t i = 0; i < model->measured_count; i++) {
        const double gain = model->measured[i].effects[knob][choice].gain;
        squares += gain * gain / (double)model->measured_count;
    }
    return sqrt(squares);
}

static void expect(const struct ground *ground, const struct model *model,
                   const struct effect *like, bool raised, struct move *move)
{
    /* Training measured departures from -O2. Undoing one is taken to matter as much. */
    const bool undoes = move->value > knobs[move->knob].departures;
    const size_t choice = undoes ? 0 : move->value - 1U;
    const double known = model ? spread_in_training(model, move->knob, choice) : least_spread;
    move->growth = undoes ? -like[choice].growth : like[choice].growth;
    move->gain = raised ? 0 : like[choice].gain;
    move->spread = hypot(least_spread, 1.5 * known);
    if (ground->for_size) {
        move->gain = -move->growth;
        move->spread = hypot(least_spread, move->growth / 2);
    }
}

struct moves moves_for_function(const struct ground *ground, const struct model *model,
                                const struct features *features)
{
    struct effect like[KNOB_COUNT][KNOB_MOST_CHOICES] = {0};
    if (model && features->known[GROUP_SOURCE])
        model_expect(model, features, like);
    struct decision raised;
    decision_parse(
        string_format("%s %s", level_adds(ground->level), ground->profiled ? added_by_profile : ""),
        &raised);
    const bool below_o2 = string_matches(ground->level, "1 s z");
    const bool loopless =
        !ground->lto && features->known[GROUP_SOURCE] && !features_show_loop(features);
    const struct reserved_knobs reserved = knobs_reserved_by(ground->options);
    struct moves moves = {0};
    for (size_t knob = 0; knob < KNOB_ALIGN_FUNCTION; knob++) {
        const size_t choices =
            raised.of[knob] || below_o2 ? KNOB_MOST_CHOICES : knobs[knob].departures;
        for (size_t i = 0; !reserved.of[knob] && i < choices && knobs[knob].choices[i]; i++) {
            if (raised.of[knob] == i + 1)
                continue;
            struct move *const move = ARENA_PUSH(moves.items, moves.count);
            *move = (struct move){.knob = (uint8_t)knob, .value = (uint8_t)(i + 1)};
            expect(ground, model, like[knob], raised.of[knob], move);
            if (loopless && string_matches(knobs[knob].choices[i], about_loops))
                *move = (struct move){move->knob, move->value, .spread = least_spread / 4};
        }
    }
    relate(&function_knob_table, &moves);
    return moves;
}

/* No model is trained on inlining. More of it tends to help speed, and to cost bytes. */
static const struct {
    const char *options;
    double gain, spread, growth;
} inlining[] = {
    {"*-auto=5 *-single=20 *unit-growth=10", -0.005, 0.01, -0.03},
    {"*-auto=30", 0.006, 0.02, 0.06},
    {"*-auto=80", 0.01, 0.025, 0.15},
    {"*-auto=200", 0.008, 0.025, 0.25},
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
            if (ground->profiled && string_matches(option, "*early-inlining* -fipa-cp-clone"))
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
