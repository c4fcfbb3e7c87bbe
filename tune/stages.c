#include "tune/stages.h"

#include "base/error.h"
#include "cache/lto_log.h"
#include "tune/pgo_run.h"
#include "tune/validation.h"

#include <math.h>

/* Of the time that is left when they begin. */
static const double least_for_inlining = 0.09, most_for_inlining = 0.5, heat_share = 0.11;
/* Of a search's own time, for its play-off and its pruning. */
static const double settling_share = 0.25;

static const char no_time[] = "the budget left no time for it";
static const char without_pgo[] = "functions, no pgo";

static bool can_afford(struct tuner *tuner, double build_seconds)
{
    if (tuner_time_left(tuner) >= build_seconds + (tuner->for_size ? 1 : 2) * tuner->pair_cost)
        return true;
    stage_note(tuner, no_time);
    return false;
}

/* The last build is a whole one, of the lane that wins. */
static void follow(struct tuner *tuner, const struct incumbent *incumbent)
{
    tuner->whole_cost = incumbent->whole_cost;
    tuner->reserve = validation_cost(tuner) + incumbent->whole_cost;
}

static bool try_profile(struct tuner *tuner, struct incumbent *incumbent)
{
    stage_enter(tuner, "pgo");
    const char *skip_reason = NULL;
    for (size_t i = 0; i < tuner->program.unit_count; i++)
        skip_reason =
            tuner->program.units[i].profiled ? "the build has a profile of its own" : skip_reason;
    if (tuner->for_size)
        skip_reason = "a profile is for speed";
    if (!tuner->request->pgo)
        skip_reason = "--no-pgo was given";
    if (!skip_reason && !can_afford(tuner, 2.2 * incumbent->whole_cost + tuner->pair_cost))
        return false;
    struct variant variant = variant_copy(&tuner->program, &incumbent->best->variant);
    if (!skip_reason)
        skip_reason = pgo_run(tuner, &variant);
    if (skip_reason)
        stage_note(tuner, skip_reason);
    return !skip_reason &&
           incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, &(struct ab_test){0});
}

/* Each link has compared itself with the plain one, and left out the files that LTO would change.
 */
static void report_files_without_lto(struct tuner *tuner, const struct variant *variant)
{
    /* A tune that has resumed may know the build's figures without having made it. */
    struct build *const build = tuner_build(tuner, variant);
    if (build->failure || !tuner_fetch(tuner, build))
        return;
    const struct strings sentences = lto_log_read(tuner->session.folder);
    for (size_t i = 0; i < sentences.count; i++)
        if (!strings_contain(&tuner->result->warnings, sentences.items[i]))
            strings_add(&tuner->result->warnings, sentences.items[i]);
}

static void try_lto(struct tuner *tuner, struct incumbent *incumbent)
{
    const struct program *const program = &tuner->program;
    stage_enter(tuner, "lto");
    struct variant variant = variant_copy(program, &incumbent->best->variant);
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].live && !program->units[i].pinned && !program->units[i].lto)
            variant.files[i] = choices_with(variant.files[i], KNOB_LTO, 1);
    if (!tuner->request->lto) {
        stage_note(tuner, "only --lto allows it");
    } else if (!variant_has(program, &variant, KNOB_LTO)) {
        stage_note(tuner, "the build decides that itself");
    } else if (can_afford(tuner, 2 * incumbent->whole_cost)) {
        incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, &(struct ab_test){0});
        report_files_without_lto(tuner, &variant);
    }
    follow(tuner, incumbent);
}

/* The sizes of the parts add up only roughly, so a build over the cap is tried again smaller. */
static bool challenge_with_best(struct tuner *tuner, struct incumbent *incumbent,
                                struct exploration *exploration, struct ab_test *ab_test)
{
    const double cap = tuner->request->most_size * (double)tuner->builds[0]->size;
    /* The first try may borrow from the verdict's time: without it, the whole search is lost. */
    for (bool first = true; first || can_afford(tuner, exploration->trial_cost); first = false) {
        struct variant variant;
        if (!search_best(exploration, true, &variant)) {
            stage_note(tuner, exploration->trial_count > 0 ? "no candidate was better" : no_time);
            break;
        }
        if (incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, ab_test))
            return true;
        const double excess = (double)ab_test->sides[1]->size - cap;
        if (excess <= 0 || exploration->allowance <= 0)
            break;
        exploration->allowance -= excess + exploration->allowance / 5 + 16;
    }
    return false;
}

static bool has_targets(struct tuner *tuner, const struct exploration *exploration)
{
    if (exploration->targets.count == 0)
        stage_note(tuner, "the time is not spent in code that may be changed");
    return exploration->targets.count > 0;
}

/* Seconds for a handful of trials and a contest. */
static double least_for_a_search(const struct tuner *tuner, const struct exploration *exploration)
{
    return 5 * exploration->trial_cost + (tuner->for_size ? 1 : 7) * tuner->pair_cost;
}

/* The end of a search, within `seconds`. Returns how many flags were pruned. */
static size_t settle(struct tuner *tuner, struct exploration *exploration, double seconds,
                     const char *simplify_stage)
{
    const char *const stage = tuner->progress.stage;
    const double until = tuner->checkpoint.spent + seconds;
    search_retest(exploration, seconds * 0.35);
    stage_enter(tuner, simplify_stage);
    const size_t pruned = search_simplify(exploration, until - tuner->checkpoint.spent);
    stage_enter(tuner, stage);
    return pruned;
}

/* Inlining decides most for some programs and nothing for others, so its time follows its gain. */
static void try_inlining(struct tuner *tuner, struct incumbent *incumbent)
{
    stage_enter(tuner, "inlining");
    const double started = tuner->checkpoint.spent;
    const double left = tuner_time_left(tuner);
    struct exploration *const exploration =
        search_start(tuner, incumbent->best, SEARCH_INLINING, incumbent->gain, incumbent->variance);
    if (!has_targets(tuner, exploration))
        return;
    if (left < 2 * least_for_a_search(tuner, exploration)) {
        stage_note(tuner, no_time); /* the search by function comes first */
        return;
    }
    for (size_t trials = SIZE_MAX; trials != exploration->trial_count;) {
        const double earned = (least_for_inlining + 6 * search_gain(exploration)) * left;
        const double seconds =
            fmin(most_for_inlining * left, fmax(earned, 4.5 * exploration->trial_cost));
        trials = exploration->trial_count;
        search_run(exploration, started + seconds - tuner->checkpoint.spent);
    }
    if (search_gain(exploration) > 0)
        settle(tuner, exploration, settling_share * (tuner->checkpoint.spent - started),
               "inlining");
    challenge_with_best(tuner, incumbent, exploration, &(struct ab_test){0});
    follow(tuner, incumbent);
}

/* Why there is no cold code to make small, or NULL. */
static const char *lacks_cold_code(const struct tuner *tuner, const struct incumbent *incumbent)
{
    if (!tuner->for_size && !tuner->workloads.method.by_function)
        return "without samples, nothing is known to be cold";
    if (variant_has(&tuner->program, &incumbent->best->variant, KNOB_PROFILE) &&
        incumbent->best->size <= tuner->builds[0]->size && isinf(tuner->request->most_size))
        return "the profile has already made cold code small";
    return NULL;
}

static void try_cold(struct tuner *tuner, struct incumbent *incumbent)
{
    /* A function with less of the samples than this could run at half the speed unnoticed. */
    const double cold_share = 0.0001;
    const struct build *const best = incumbent->best;
    stage_enter(tuner, tuner->for_size ? "small code" : "cold code");
    const struct choices *const small = choices_with(NULL, KNOB_SMALL, tuner->for_size ? 2 : 1);
    struct variant variant = variant_copy(&tuner->program, &best->variant);
    for (size_t i = 0; i < tuner->program.function_count; i++) {
        const bool present = best->sizes[i] > 0 || !tuner->workloads.method.by_function;
        const bool cold = tuner->for_size || best->samples[i] <= cold_share * best->sample_total;
        if (present && cold && !tuner->program.functions[i].fixed && !variant.functions[i])
            variant.functions[i] = small;
    }
    if (lacks_cold_code(tuner, incumbent)) {
        stage_note(tuner, lacks_cold_code(tuner, incumbent));
    } else if (can_afford(tuner, incumbent->whole_cost)) {
        const struct build *const smaller = tuner_build(tuner, &variant);
        if (smaller->failure || smaller->size < best->size)
            incumbent_challenge(tuner, incumbent, &variant, MUST_NOT_LOSE, &(struct ab_test){0});
        else
            stage_note(tuner, "it is no smaller");
    }
}

static void search_functions(struct tuner *tuner, struct incumbent *incumbent, const char *stage,
                             double seconds)
{
    stage_enter(tuner, stage);
    if (!incumbent->functions)
        incumbent->functions = search_start(tuner, incumbent->best, SEARCH_FUNCTIONS,
                                            incumbent->gain, incumbent->variance);
    search_run(incumbent->functions, seconds);
}

static double prospect_of(const struct incumbent *incumbent)
{
    return incumbent->gain + (incumbent->functions ? search_gain(incumbent->functions) : 0);
}

/* The best flags without a profile sometimes beat the best with one. Early gains are a fraction of
 * the final ones, so the plain lane stays in the race while a multiple of its own would be enough.
 */
static bool plain_keeps_up(struct tuner *tuner, struct incumbent *plain,
                           const struct incumbent *profiled)
{
    const double heat = heat_share * tuner_time_left(tuner);
    for (int half = 1; half <= 2; half++) {
        search_functions(tuner, plain, without_pgo, heat / 2);
        if (3.0 / half * prospect_of(plain) < prospect_of(profiled))
            return false;
    }
    return true;
}

/* `spare` is the time that later stages need. */
static void finish_functions(struct tuner *tuner, struct incumbent *incumbent, const char *stage,
                             double spare)
{
    search_functions(tuner, incumbent, stage, 0);
    struct exploration *const exploration = incumbent->functions;
    if (!has_targets(tuner, exploration))
        return;
    /* The first trials show what a build costs, and so how much must be left for the contests. */
    const bool tight =
        tuner_time_left(tuner) - spare < 1.5 * least_for_a_search(tuner, exploration);
    spare = tight ? 0 : spare;
    search_functions(tuner, incumbent, stage, (tuner_time_left(tuner) - spare) / (tight ? 2 : 4));
    const double contests =
        (tuner->for_size || tight ? 1 : 2) * (exploration->trial_cost + contest_cost(tuner));
    const double seconds = tuner_time_left(tuner) - spare - contests;
    const double until = tuner->checkpoint.spent + seconds;
    const double settling =
        fmax(1.3 * settling_share * seconds,
             fmin(0.55 * seconds, 12 * (exploration->trial_cost + tuner->pair_cost)));
    search_functions(tuner, incumbent, stage, seconds - settling);
    const size_t pruned = settle(tuner, exploration, until - tuner->checkpoint.spent, "prune");
    const bool won = challenge_with_best(tuner, incumbent, exploration, &incumbent->by_function);
    if (!won)
        incumbent->by_function = (struct ab_test){0};

    stage_enter(tuner, "prune");
    struct variant unaligned;
    if (search_best(exploration, false, &unaligned) &&
        tuner_time_left(tuner) > exploration->trial_cost + contest_cost(tuner) &&
        !tuner->for_size && !exploration->targets.whole)
        incumbent_challenge(tuner, incumbent, &unaligned, won ? MUST_NOT_LOSE : MUST_WIN,
                            &(struct ab_test){0});
    if (won)
        stage_keep(tuner, incumbent,
                   string_format("%zu flag%s did not matter", pruned, pruned == 1 ? "" : "s"));
    else if (incumbent->best == exploration->reference)
        stage_note(tuner, "the search by function left nothing to keep");
    else
        stage_note(tuner, "the functions' flags win without the alignment");
}

static void prepare_for_functions(struct tuner *tuner, struct incumbent *incumbent)
{
    try_inlining(tuner, incumbent);
    /* Under a cap, the bytes that cold code gives up are the ones that hot code may spend. */
    if (tuner->for_size || !isinf(tuner->request->most_size))
        try_cold(tuner, incumbent);
}

/* Returns whether the plain lane wins. */
static bool compare_incumbents(struct tuner *tuner, struct incumbent *plain,
                               struct incumbent *profiled)
{
    const bool close = plain_keeps_up(tuner, plain, profiled);
    if (!close || prospect_of(plain) < prospect_of(profiled) + 0.1)
        prepare_for_functions(tuner, profiled);
    if (close) {
        search_functions(tuner, profiled, "functions", 1.5 * heat_share * tuner_time_left(tuner));
        if (1.3 * prospect_of(plain) > prospect_of(profiled))
            search_functions(tuner, plain, without_pgo, heat_share * tuner_time_left(tuner));
    }
    const bool wins = close && prospect_of(plain) > prospect_of(profiled);
    stage_enter(tuner, wins ? "functions" : without_pgo);
    stage_note(tuner, "it lost the race");
    static const char *const lost[] = {"pgo", "lto", "inlining", "cold code"};
    for (size_t i = 0; wins && i < sizeof lost / sizeof *lost; i++)
        stage_withdraw(tuner, lost[i], "flags without a profile did better");
    return wins;
}

struct incumbent stages_run(struct tuner *tuner)
{
    struct incumbent plain = {.best = tuner->builds[0], .whole_cost = tuner->whole_cost};
    follow(tuner, &plain);
    /* A pin is part of every candidate, whatever it does. */
    struct build *const pinned = tuner_build(tuner, &plain.best->variant);
    struct ab_test ab_test = ab_test_start(tuner, plain.best, pinned);
    while (ab_test.count < (tuner->for_size ? 1 : 3) && ab_test_run_pair(tuner, &ab_test))
        continue;
    if (pinned->failure) {
        error_set("the %s fails: %s",
                  pinned == plain.best ? "plain build" : "build with the plan's pinned lines",
                  pinned->failure);
        tuner_stop(tuner);
    }
    plain.gain = hash_equal(pinned->code, plain.best->code) ? 0 : ab_test_gain(&ab_test);
    plain.best = pinned;
    stage_keep(tuner, &plain, NULL);

    struct incumbent incumbent = plain;
    const bool profiled = try_profile(tuner, &incumbent);
    try_lto(tuner, &incumbent);
    const bool plain_wins = profiled && compare_incumbents(tuner, &plain, &incumbent);
    if (plain_wins)
        incumbent = plain;
    else if (!profiled)
        prepare_for_functions(tuner, &incumbent);
    follow(tuner, &incumbent);

    const bool cold_is_due = plain_wins || (!tuner->for_size && isinf(tuner->request->most_size));
    const int later =
        (plain_wins && tuner->request->lto) + (cold_is_due && !lacks_cold_code(tuner, &incumbent));
    finish_functions(tuner, &incumbent, plain_wins ? without_pgo : "functions",
                     later * (incumbent.whole_cost + contest_cost(tuner)));
    if (cold_is_due)
        try_cold(tuner, &incumbent);
    if (plain_wins && tuner->request->lto)
        try_lto(tuner, &incumbent);
    return incumbent;
}
