#include "train/evolve/holdout.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/corpus/corpus_trial.h"

#include <math.h>

/* The share that networks must save to become the default. A smaller gain in speed cannot be told
 * from the effects of code placement. */
static const double least_for_size = 0.003, least_for_speed = 0.015;

enum { PAIRS = 6 };
/* Networks have two uses: the general one for all functions, or one for each class. The new
 * networks and the incumbent's are each measured in both. */
enum { USES = 2, RESULT_COUNT = 2 * USES };

/* Adds the log of the networks' gain to `gain`. That is minus infinity if they break the program.
 */
static bool try_policy_set(const struct evolution *evolution, struct corpus_program *program,
                           const struct policy_set *policy_set, enum policy_use use, double *gain)
{
    struct corpus_trial trial = {0};
    for (const struct function_record *it = program->functions;
         it < program->functions + program->count; it++) {
        const struct network *const network = policy_set_choose(policy_set, use, &it->features);
        struct choices choices = {0};
        if (network)
            choices.networks[evolution->policy] = *network;
        corpus_trial_add(&trial, it, network ? &choices : NULL);
    }
    if (!corpus_trial_build(program, &trial) ||
        !corpus_trial_time(program, &trial, evolution->for_size ? 1 : PAIRS))
        return false;

    if (!string_equal(trial.record.outcome, "ok"))
        *gain = -INFINITY;
    else if (evolution->for_size)
        *gain += log((double)program->engine.builds[0]->size / (double)trial.build.size);
    else
        *gain += log((double)trial.record.base_cpu_us / (double)trial.record.cpu_us);
    return true;
}

static bool evaluate_on_program(const struct evolution *evolution,
                                const struct policy_set *policy_set, struct corpus_program *program,
                                double *gains)
{
    if (!corpus_program_open(program))
        return false;
    for (size_t i = 0; i < (evolution->incumbent->present ? RESULT_COUNT : USES); i++) {
        const uint64_t mark = arena_mark();
        if (!try_policy_set(evolution, program, i < USES ? policy_set : evolution->incumbent,
                            USE_GENERAL + i % USES, &gains[i]))
            return false;
        arena_release(mark);
    }
    return true;
}

bool holdout_evaluate(const struct evolution *evolution, const struct policy_set *policy_set,
                      struct policy_record *result)
{
    double gains[RESULT_COUNT] = {0};
    for (size_t i = 0; i < evolution->holdout.count; i++) {
        struct corpus_program program = {
            .recipe = evolution_recipe(evolution, evolution->holdout.items[i])};
        if (!evaluate_on_program(evolution, policy_set, &program, gains))
            return error_set("%s: %s", program.recipe.name, error_last());
        result->compiler = program.baseline.compiler;
    }
    double saved[RESULT_COUNT];
    for (size_t i = 0; i < RESULT_COUNT; i++)
        saved[i] = 1 - exp(-gains[i] / (double)evolution->holdout.count);
    const double best = fmax(saved[0], saved[1]);
    const double incumbent_best = fmax(saved[USES], saved[USES + 1]);
    const bool present = evolution->incumbent->present;
    enum policy_use default_use = saved[1] > saved[0] ? USE_CLASSES : USE_GENERAL;
    if (best < (evolution->for_size ? least_for_size : least_for_speed))
        default_use = USE_STOCK;
    result->default_use = use_names[default_use];
    result->outcome = present && best <= incumbent_best ? "beaten" : "ok";
    if (isinf(saved[0]) || isinf(saved[1]))
        result->outcome = "wrong_output";
    result->note = string_format(
        "on %s, the general network saves %.2f%% and those of the classes %.2f%%%s",
        strings_join(&evolution->holdout, ", "), 100 * saved[0], 100 * saved[1],
        present ? string_format("; the model's own save %.2f%%", 100 * incumbent_best) : "");
    return true;
}
