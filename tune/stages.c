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

static bool can_afford(struct lab *lab, double build_seconds)
{
    if (lab_time_left(lab) >= build_seconds + (lab->for_size ? 1 : 2) * lab->pair_cost)
        return true;
    stage_note(lab, no_time);
    return false;
}

/* The last build is a whole one, of the lane that wins. */
static void follow(struct lab *lab, const struct lane *lane)
{
    lab->whole_cost = lane->whole_cost;
    lab->reserve = verdict_cost(lab) + lane->whole_cost;
}

static bool try_profile(struct lab *lab, struct lane *lane)
{
    stage_enter(lab, "pgo");
    const char *obstacle = NULL;
    for (size_t i = 0; i < lab->program.unit_count; i++)
        obstacle = lab->program.units[i].profiled ? "the build has a profile of its own" : obstacle;
    if (lab->for_size)
        obstacle = "a profile is for speed";
    if (!lab->request->pgo)
        obstacle = "--no-pgo was given";
    if (!obstacle && !can_afford(lab, 2.2 * lane->whole_cost + lab->pair_cost))
        return false;
    struct candidate candidate = candidate_copy(&lab->program, &lane->best->candidate);
    if (!obstacle)
        obstacle = training_run(lab, &candidate);
    if (obstacle)
        stage_note(lab, obstacle);
    return !obstacle && lane_challenge(lab, lane, &candidate, MUST_WIN, &(struct duel){0});
}

/* Each link has compared itself with the plain one, and left out the files that LTO would change.
 */
static void report_files_without_lto(struct lab *lab, const struct candidate *candidate)
{
    /* A tune that has resumed may know the build's figures without having made it. */
    struct build *const build = lab_build(lab, candidate);
    if (build->failure || !lab_fetch(lab, build))
        return;
    const struct strings sentences = lto_log_read(lab->session.folder);
    for (size_t i = 0; i < sentences.count; i++)
        if (!strings_contain(&lab->result->warnings, sentences.items[i]))
            strings_add(&lab->result->warnings, sentences.items[i]);
}

static void try_lto(struct lab *lab, struct lane *lane)
{
    const struct program *const program = &lab->program;
    stage_enter(lab, "lto");
    struct candidate candidate = candidate_copy(program, &lane->best->candidate);
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].live && !program->units[i].pinned && !program->units[i].lto)
            candidate.files[i] = decision_with(candidate.files[i], FILE_KNOB_LTO, 1);
    if (!lab->request->lto) {
        stage_note(lab, "only --lto allows it");
    } else if (!candidate_has(program, &candidate, FILE_KNOB_LTO)) {
        stage_note(lab, "the build decides that itself");
    } else if (can_afford(lab, 2 * lane->whole_cost)) {
        lane_challenge(lab, lane, &candidate, MUST_WIN, &(struct duel){0});
        report_files_without_lto(lab, &candidate);
    }
    follow(lab, lane);
}

/* The sizes of the parts add up only roughly, so a build over the cap is tried again smaller. */
static bool challenge_with_best(struct lab *lab, struct lane *lane, struct exploration *exploration,
                                struct duel *duel)
{
    const double cap = lab->request->most_size * (double)lab->builds[0]->size;
    /* The first try may borrow from the verdict's time: without it, the whole search is lost. */
    for (bool first = true; first || can_afford(lab, exploration->trial_cost); first = false) {
        struct candidate candidate;
        if (!explore_best(exploration, true, &candidate)) {
            stage_note(lab, exploration->trial_count > 0 ? "no candidate was better" : no_time);
            break;
        }
        if (lane_challenge(lab, lane, &candidate, MUST_WIN, duel))
            return true;
        const double excess = (double)duel->sides[1]->size - cap;
        if (excess <= 0 || exploration->allowance <= 0)
            break;
        exploration->allowance -= excess + exploration->allowance / 5 + 16;
    }
    return false;
}

static bool has_targets(struct lab *lab, const struct exploration *exploration)
{
    if (exploration->targets.count == 0)
        stage_note(lab, "the time is not spent in code that may be changed");
    return exploration->targets.count > 0;
}

/* Seconds for a handful of trials and a contest. */
static double least_for_a_search(const struct lab *lab, const struct exploration *exploration)
{
    return 5 * exploration->trial_cost + (lab->for_size ? 1 : 7) * lab->pair_cost;
}

/* The end of a search, within `seconds`. Returns how many flags were pruned. */
static size_t settle(struct lab *lab, struct exploration *exploration, double seconds,
                     const char *prune_stage)
{
    const char *const stage = lab->progress.stage;
    const double until = lab->memo.spent + seconds;
    explore_play_off(exploration, seconds * 0.35);
    stage_enter(lab, prune_stage);
    const size_t pruned = explore_prune(exploration, until - lab->memo.spent);
    stage_enter(lab, stage);
    return pruned;
}

/* Inlining decides most for some programs and nothing for others, so its time follows its gain. */
static void try_inlining(struct lab *lab, struct lane *lane)
{
    stage_enter(lab, "inlining");
    const double started = lab->memo.spent;
    const double left = lab_time_left(lab);
    struct exploration *const exploration =
        explore_start(lab, lane->best, SCOPE_INLINING, lane->gain, lane->variance);
    if (!has_targets(lab, exploration))
        return;
    if (left < 2 * least_for_a_search(lab, exploration)) {
        stage_note(lab, no_time); /* the search by function comes first */
        return;
    }
    for (size_t trials = SIZE_MAX; trials != exploration->trial_count;) {
        const double earned = (least_for_inlining + 6 * explore_gain(exploration)) * left;
        const double seconds =
            fmin(most_for_inlining * left, fmax(earned, 4.5 * exploration->trial_cost));
        trials = exploration->trial_count;
        explore_search(exploration, started + seconds - lab->memo.spent);
    }
    if (explore_gain(exploration) > 0)
        settle(lab, exploration, settling_share * (lab->memo.spent - started), "inlining");
    challenge_with_best(lab, lane, exploration, &(struct duel){0});
    follow(lab, lane);
}

/* Why there is no cold code to make small, or NULL. */
static const char *lacks_cold_code(const struct lab *lab, const struct lane *lane)
{
    if (!lab->for_size && !lab->workloads.method.by_function)
        return "without samples, nothing is known to be cold";
    if (candidate_has(&lab->program, &lane->best->candidate, FILE_KNOB_PROFILE) &&
        lane->best->size <= lab->builds[0]->size && isinf(lab->request->most_size))
        return "the profile has already made cold code small";
    return NULL;
}

static void try_cold(struct lab *lab, struct lane *lane)
{
    /* A function with less of the samples than this could run at half the speed unnoticed. */
    const double cold_share = 0.0001;
    const struct build *const best = lane->best;
    stage_enter(lab, lab->for_size ? "small code" : "cold code");
    const struct decision *const small = decision_with(NULL, KNOB_SMALL, lab->for_size ? 2 : 1);
    struct candidate candidate = candidate_copy(&lab->program, &best->candidate);
    for (size_t i = 0; i < lab->program.function_count; i++) {
        const bool present = best->sizes[i] > 0 || !lab->workloads.method.by_function;
        const bool cold = lab->for_size || best->samples[i] <= cold_share * best->sample_total;
        if (present && cold && !lab->program.functions[i].fixed && !candidate.functions[i])
            candidate.functions[i] = small;
    }
    if (lacks_cold_code(lab, lane)) {
        stage_note(lab, lacks_cold_code(lab, lane));
    } else if (can_afford(lab, lane->whole_cost)) {
        const struct build *const smaller = lab_build(lab, &candidate);
        if (smaller->failure || smaller->size < best->size)
            lane_challenge(lab, lane, &candidate, MUST_NOT_LOSE, &(struct duel){0});
        else
            stage_note(lab, "it is no smaller");
    }
}

static void search_functions(struct lab *lab, struct lane *lane, const char *stage, double seconds)
{
    stage_enter(lab, stage);
    if (!lane->functions)
        lane->functions =
            explore_start(lab, lane->best, SCOPE_FUNCTIONS, lane->gain, lane->variance);
    explore_search(lane->functions, seconds);
}

static double prospect_of(const struct lane *lane)
{
    return lane->gain + (lane->functions ? explore_gain(lane->functions) : 0);
}

/* The best flags without a profile sometimes beat the best with one. Early gains are a fraction of
 * the final ones, so the plain lane stays in the race while a multiple of its own would be enough.
 */
static bool plain_keeps_up(struct lab *lab, struct lane *plain, const struct lane *profiled)
{
    const double heat = heat_share * lab_time_left(lab);
    for (int half = 1; half <= 2; half++) {
        search_functions(lab, plain, without_pgo, heat / 2);
        if (3.0 / half * prospect_of(plain) < prospect_of(profiled))
            return false;
    }
    return true;
}

/* `spare` is the time that later stages need. */
static void finish_functions(struct lab *lab, struct lane *lane, const char *stage, double spare)
{
    search_functions(lab, lane, stage, 0);
    struct exploration *const exploration = lane->functions;
    if (!has_targets(lab, exploration))
        return;
    /* The first trials show what a build costs, and so how much must be left for the contests. */
    const bool tight = lab_time_left(lab) - spare < 1.5 * least_for_a_search(lab, exploration);
    spare = tight ? 0 : spare;
    search_functions(lab, lane, stage, (lab_time_left(lab) - spare) / (tight ? 2 : 4));
    const double contests =
        (lab->for_size || tight ? 1 : 2) * (exploration->trial_cost + contest_cost(lab));
    const double seconds = lab_time_left(lab) - spare - contests;
    const double until = lab->memo.spent + seconds;
    const double settling =
        fmax(1.3 * settling_share * seconds,
             fmin(0.55 * seconds, 12 * (exploration->trial_cost + lab->pair_cost)));
    search_functions(lab, lane, stage, seconds - settling);
    const size_t pruned = settle(lab, exploration, until - lab->memo.spent, "prune");
    const bool won = challenge_with_best(lab, lane, exploration, &lane->by_function);
    if (!won)
        lane->by_function = (struct duel){0};

    stage_enter(lab, "prune");
    struct candidate unaligned;
    if (explore_best(exploration, false, &unaligned) &&
        lab_time_left(lab) > exploration->trial_cost + contest_cost(lab) && !lab->for_size &&
        !exploration->targets.whole)
        lane_challenge(lab, lane, &unaligned, won ? MUST_NOT_LOSE : MUST_WIN, &(struct duel){0});
    if (won)
        stage_keep(lab, lane,
                   string_format("%zu flag%s did not matter", pruned, pruned == 1 ? "" : "s"));
    else if (lane->best == exploration->reference)
        stage_note(lab, "the search by function left nothing to keep");
    else
        stage_note(lab, "the functions' flags win without the alignment");
}

static void prepare_for_functions(struct lab *lab, struct lane *lane)
{
    try_inlining(lab, lane);
    /* Under a cap, the bytes that cold code gives up are the ones that hot code may spend. */
    if (lab->for_size || !isinf(lab->request->most_size))
        try_cold(lab, lane);
}

/* Returns whether the plain lane wins. */
static bool race_lanes(struct lab *lab, struct lane *plain, struct lane *profiled)
{
    const bool close = plain_keeps_up(lab, plain, profiled);
    if (!close || prospect_of(plain) < prospect_of(profiled) + 0.1)
        prepare_for_functions(lab, profiled);
    if (close) {
        search_functions(lab, profiled, "functions", 1.5 * heat_share * lab_time_left(lab));
        if (1.3 * prospect_of(plain) > prospect_of(profiled))
            search_functions(lab, plain, without_pgo, heat_share * lab_time_left(lab));
    }
    const bool wins = close && prospect_of(plain) > prospect_of(profiled);
    stage_enter(lab, wins ? "functions" : without_pgo);
    stage_note(lab, "it lost the race");
    static const char *const lost[] = {"pgo", "lto", "inlining", "cold code"};
    for (size_t i = 0; wins && i < sizeof lost / sizeof *lost; i++)
        stage_withdraw(lab, lost[i], "flags without a profile did better");
    return wins;
}

struct lane stages_run(struct lab *lab)
{
    struct lane plain = {.best = lab->builds[0], .whole_cost = lab->whole_cost};
    follow(lab, &plain);
    /* A pin is part of every candidate, whatever it does. */
    struct build *const pinned = lab_build(lab, &plain.best->candidate);
    struct duel duel = duel_start(lab, plain.best, pinned);
    while (duel.count < (lab->for_size ? 1 : 3) && duel_run_pair(lab, &duel))
        continue;
    if (pinned->failure) {
        error_set("the %s fails: %s",
                  pinned == plain.best ? "plain build" : "build with the plan's pinned lines",
                  pinned->failure);
        lab_stop(lab);
    }
    plain.gain = hash_equal(pinned->code, plain.best->code) ? 0 : duel_gain(&duel);
    plain.best = pinned;
    stage_keep(lab, &plain, NULL);

    struct lane lane = plain;
    const bool profiled = try_profile(lab, &lane);
    try_lto(lab, &lane);
    const bool plain_wins = profiled && race_lanes(lab, &plain, &lane);
    if (plain_wins)
        lane = plain;
    else if (!profiled)
        prepare_for_functions(lab, &lane);
    follow(lab, &lane);

    const bool cold_is_due = plain_wins || (!lab->for_size && isinf(lab->request->most_size));
    const int later =
        (plain_wins && lab->request->lto) + (cold_is_due && !lacks_cold_code(lab, &lane));
    finish_functions(lab, &lane, plain_wins ? without_pgo : "functions",
                     later * (lane.whole_cost + contest_cost(lab)));
    if (cold_is_due)
        try_cold(lab, &lane);
    if (plain_wins && lab->request->lto)
        try_lto(lab, &lane);
    return lane;
}
