#include "train/nests/competition.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "predict/options/decision.h"
#include "train/nests/learners.h"

#include <math.h>
#include <time.h>

enum { HOLDOUT_EVERY = 5 };
/* What a network must add to the merit of the estimate alone, to become the default. */
static const double least_advantage = 0.01;

/* Adds the outcome to the note, and returns its merit. */
static double judge(const char *name, const struct network *network,
                    const struct measured_nests *holdout, struct text *note)
{
    const struct nest_outcome outcome = nest_outcome_of(network, holdout);
    text_format(note, "; %s %.3f, %.1f%% slower, merit %.3f", name, outcome.speed_up,
                100 * outcome.slower_share, outcome.merit);
    return outcome.merit;
}

static void compete(const struct evolution *evolution, const struct measured_nests *training,
                    const struct measured_nests *holdout, struct policy_record *result)
{
    struct text note = {0};
    text_format(&note, "speed-ups on %zu nests, after learning from %zu", holdout->count,
                training->count);
    const double by_estimate =
        judge("the estimate alone", &(const struct network){0}, holdout, &note);
    struct choices best = {0};
    double most = -INFINITY;
    for (const struct nest_learner *it = nest_learners; it < nest_learners + NEST_LEARNER_COUNT;
         it++) {
        const struct network network = nest_learner_fit(it, training, evolution->seed);
        const double merit = judge(it->name, &network, holdout, &note);
        if (merit > most) {
            most = merit;
            best.networks[POLICY_NEST] = network;
        }
    }
    judge("an oracle", NULL, holdout, &note);
    const struct policy_set *const incumbent = evolution->incumbent;
    const bool is_beaten =
        incumbent->present && judge("the model's own", &incumbent->networks[FUNCTION_CLASS_GENERAL],
                                    holdout, &note) >= most;
    result->outcome = is_beaten ? "beaten" : "ok";
    result->default_use =
        use_names[most >= by_estimate + least_advantage ? USE_GENERAL : USE_STOCK];
    result->note = note.data;
    result->id = hash_to_string(hash_bytes(&best, sizeof best));
    *ARENA_PUSH(result->functions, result->count) = (struct function_record){
        .name = function_class_names[FUNCTION_CLASS_GENERAL], .choices = choices_copy(&best)};
}

bool nest_competition_run(const struct evolution *evolution, struct policy_record *result)
{
    struct measured_nests training = {0};
    struct measured_nests holdout = {0};
    uint64_t round = 0;
    for (; round < evolution->rounds && clock_seconds() < evolution->deadline; round++) {
        if (!nest_effects_measure(evolution, round,
                                  round % HOLDOUT_EVERY == 1 ? &holdout : &training))
            return false;
        evolution->show(&(const struct evolution_progress){
            .round = round + 1, .functions = training.count + holdout.count});
    }
    if (training.count == 0 || holdout.count == 0)
        return error_set(
            "too few nests were jammed to learn from; that takes two rounds, and the plugin for %s",
            evolution->compiler);
    *result = (struct policy_record){.options = "-O2",
                                     .objective = "speed",
                                     .policy = policy_kinds[POLICY_NEST].name,
                                     .rounds = round,
                                     .time = (uint64_t)time(NULL)};
    compete(evolution, &training, &holdout, result);
    return true;
}
