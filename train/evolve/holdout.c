#include "train/evolve/holdout.h"

#include "base/arena.h"
#include "base/error.h"
#include "predict/options/decision.h"
#include "train/corpus/corpus_trial.h"

#include <math.h>

/* The share that networks must save to become the default. A smaller gain in speed cannot be told
 * from the effects of code placement. */
static const double least_for_size = 0.003, least_for_speed = 0.015;

enum { PAIRS = 6 };
/* Networks have two uses: the general one for all functions, or one for each class. The new
 * networks and the incumbent's are each measured in both, and then the rules and the baseline
 * method. */
enum { USES = 2, BY_RULE = 2 * USES, BY_BASELINE, RESULT_COUNT };

/* The rules jam nests at a fixed place in the pipeline. An order must beat that, not the plain
 * build. */
static struct choices by_rule(const struct evolution *evolution)
{
    struct choices choices = {0};
    if (evolution->policy == POLICY_ORDER && !evolution->for_size)
        choices_parse(SCOPE_FUNCTION, "-fjam-loops -ftile-loops", &choices);
    return choices;
}

/* Adds to `gain` the log of what these choices and networks gain over the plain build. That is
 * minus infinity if they break the program. */
static bool try_policy_set(const struct evolution *evolution, struct corpus_program *program,
                           struct choices fixed, const struct policy_set *policy_set,
                           enum policy_use use, double *gain)
{
    struct corpus_trial trial = {0};
    for (const struct function_record *it = program->functions;
         it < program->functions + program->count; it++) {
        const struct network *const network = policy_set_choose(policy_set, use, &it->features);
        struct choices choices = fixed;
        if (network)
            choices.networks[evolution->policy] = *network;
        corpus_trial_add(&trial, it, choices_is_empty(&choices) ? NULL : &choices);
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
                                const struct policy_set *policy_set, const struct choices *baseline,
                                struct corpus_program *program, double *gains)
{
    if (!corpus_program_open(program))
        return false;
    for (size_t i = 0; i < RESULT_COUNT; i++) {
        struct choices fixed = by_rule(evolution);
        if (i == BY_BASELINE)
            choices_merge(&fixed, baseline);
        if (i >= BY_RULE ? choices_is_empty(&fixed) : i >= USES && !evolution->incumbent->present)
            continue;
        const uint64_t mark = arena_mark();
        if (!try_policy_set(evolution, program, fixed, i < USES ? policy_set : evolution->incumbent,
                            i < BY_RULE ? USE_GENERAL + i % USES : USE_STOCK, &gains[i]))
            return false;
        arena_release(mark);
    }
    return true;
}

bool holdout_evaluate(const struct evolution *evolution, const struct policy_set *policy_set,
                      const struct choices *baseline, struct policy_record *result)
{
    double gains[RESULT_COUNT] = {0};
    for (size_t i = 0; i < evolution->holdout.count; i++) {
        struct corpus_program program = {
            .recipe = evolution_recipe(evolution, evolution->holdout.items[i])};
        if (!evaluate_on_program(evolution, policy_set, baseline, &program, gains))
            return error_set("%s: %s", program.recipe.name, error_last());
    }
    double saved[RESULT_COUNT];
    for (size_t i = 0; i < RESULT_COUNT; i++)
        saved[i] = 1 - exp((gains[BY_RULE] - gains[i]) / (double)evolution->holdout.count);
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
        "on %s, the general network saves %.2f%%, those of the classes %.2f%% and the baseline "
        "%.2f%%%s",
        strings_join(&evolution->holdout, ", "), 100 * saved[0], 100 * saved[1],
        100 * saved[BY_BASELINE],
        present ? string_format("; the model's own save %.2f%%", 100 * incumbent_best) : "");
    return true;
}
