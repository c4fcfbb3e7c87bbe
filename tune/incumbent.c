#include "tune/incumbent.h"

#include "base/arena.h"
#include "tune/feedback_writer.h"
#include "tune/report_data.h"

#include <math.h>

/* The least gain that counts as a win, and the most loss that counts as a tie. */
static const double least_win = 0.002, most_loss = 0.002;
/* A contest may take this much of the budget if it stays close. */
static const double longest_contest = 0.035;

enum { FEWEST_PAIRS = 3, MOST_PAIRS = 40 };

static struct tune_stage *find_stage(const struct lab *lab, const char *name)
{
    for (size_t i = 0; i < lab->result->stage_count; i++)
        if (string_equal(lab->result->stages[i].name, name))
            return &lab->result->stages[i];
    return NULL;
}

void stage_leave(struct lab *lab)
{
    struct tune_result *const result = lab->result;
    struct tune_stage *const stage = find_stage(lab, lab->progress.stage);
    double seconds = lab->memo.spent;
    size_t builds = result->builds;
    for (size_t i = 0; i < result->stage_count; i++) {
        seconds -= result->stages[i].seconds;
        builds -= result->stages[i].builds;
    }
    if (stage) {
        stage->seconds += seconds;
        stage->builds += builds;
    }
}

void stage_enter(struct lab *lab, const char *name)
{
    stage_leave(lab);
    if (!find_stage(lab, name))
        ARENA_PUSH(lab->result->stages, lab->result->stage_count)->name = name;
    lab->progress.stage = name;
}

void stage_note(struct lab *lab, const char *note)
{
    struct tune_stage *const stage = find_stage(lab, lab->progress.stage);
    stage_leave(lab);
    stage->note = note;
    if (stage->status == STAGE_SKIPPED && stage->builds > 0)
        stage->status = STAGE_DROPPED;
}

void stage_withdraw(struct lab *lab, const char *name, const char *note)
{
    struct tune_stage *const stage = find_stage(lab, name);
    if (stage && stage->status == STAGE_KEPT) {
        stage->status = STAGE_DROPPED;
        stage->note = note;
    }
}

void stage_keep(struct lab *lab, const struct lane *lane, const char *note)
{
    struct tune_stage *const stage = find_stage(lab, lab->progress.stage);
    stage->status = STAGE_KEPT;
    stage->note = note;
    stage->size_ratio = (double)lane->best->size / (double)lab->builds[0]->size;
    if (!lab->for_size)
        stage->interval = interval_around(lane->gain, lane->variance);
}

double contest_cost(const struct lab *lab)
{
    return lab->for_size
               ? lab->pair_cost
               : fmax(FEWEST_PAIRS * lab->pair_cost,
                      fmin(MOST_PAIRS * lab->pair_cost, 0.6 * longest_contest * lab->budget));
}

/* By how much the challenger's gain is above the least that wins, once its bytes are paid for. */
static double margin_of(const struct duel *duel, enum terms terms)
{
    const double growth = log((double)duel->sides[1]->size / (double)duel->sides[0]->size);
    return duel_gain(duel) - price_of_growth * growth -
           (terms == MUST_WIN ? least_win : -most_loss);
}

static bool wins_on_time(struct lab *lab, struct duel *duel, enum terms terms)
{
    const double until = lab->memo.spent + longest_contest * lab->budget;
    while (duel_run_pair(lab, duel)) {
        const bool clear = fabs(margin_of(duel, terms)) > 2.2 * sqrt(duel_variance(lab, duel));
        const bool enough =
            clear || duel->count == MOST_PAIRS || lab->memo.spent + lab->pair_cost > until;
        if ((enough && duel->count >= FEWEST_PAIRS) ||
            (duel->count >= 2 && lab_time_left(lab) < lab->pair_cost))
            return margin_of(duel, terms) >
                   (terms == MUST_WIN ? 0.5 * sqrt(duel_variance(lab, duel)) : 0);
    }
    return false;
}

static bool passes_check_runs(struct lab *lab, struct build *build)
{
    struct duel duel = duel_start(lab, lab->builds[0], build);
    duel.first_workload = lab->request->runs.count;
    duel.workload_count = lab->request->check_runs.count;
    duel.sampled = false;
    return duel.workload_count == 0 || duel_run_pair(lab, &duel);
}

/* Returns why the challenger loses, or NULL. */
static const char *contest(struct lab *lab, struct duel *duel, enum terms terms)
{
    struct build *const best = duel->sides[0];
    struct build *const challenger = duel->sides[1];
    if (challenger->failure)
        return challenger->failure;
    if (hash_equal(challenger->code, best->code))
        return terms == MUST_WIN ? "it makes the same code" : NULL;
    const double cap =
        fmax((double)best->size, lab->request->most_size * (double)lab->builds[0]->size);
    if ((double)challenger->size > cap)
        return "it grows the code past --max-growth";
    if (lab->for_size && challenger->size + (terms == MUST_WIN) > best->size)
        return "it is no smaller";
    if ((lab->for_size ? duel_run_pair(lab, duel) : wins_on_time(lab, duel, terms)) &&
        passes_check_runs(lab, challenger))
        return NULL;
    return challenger->failure ? challenger->failure : "it is no faster";
}

bool lane_challenge(struct lab *lab, struct lane *lane, const struct candidate *candidate,
                    enum terms terms, struct duel *duel)
{
    struct build *const challenger = lab_build(lab, candidate);
    *duel = duel_start(lab, lane->best, challenger);
    const char *const loss = contest(lab, duel, terms);
    findings_add_profile(lab, lane->best);
    findings_add_trial(lab, duel);
    const double gain = lane->gain + duel_gain(duel);
    const double variance = lane->variance + (duel->count > 0 ? duel_variance(lab, duel) : 0);
    if (!loss || (duel->count > 0 && !challenger->failure))
        chronicle_add_candidate(lab, challenger, gain, !loss);
    struct tune_stage *const stage = find_stage(lab, lab->progress.stage);
    if (loss && stage->status == STAGE_KEPT)
        return false;
    stage->status = loss ? STAGE_DROPPED : STAGE_KEPT;
    stage->note = loss;
    if (!lab->for_size && (!loss || duel->count > 0))
        stage->interval = interval_around(gain, variance);
    stage->size_ratio = (double)challenger->size / (double)lab->builds[0]->size;
    if (loss)
        return false;
    for (size_t i = 0; hash_equal(challenger->code, lane->best->code) &&
                       challenger->sample_total == 0 && i < lab->program.function_count;
         i++)
        challenger->samples[i] = lane->best->samples[i];
    if (challenger->sample_total == 0)
        challenger->sample_total = lane->best->sample_total;
    lane->best = challenger;
    lane->gain = gain;
    lane->variance = variance;
    lane->whole_cost = fmax(lane->whole_cost, challenger->cost);
    if (!lab->for_size)
        lab->progress.best = stage->interval;
    return true;
}
