#include "train/evolve/holdout.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/corpus/rig.h"

#include <math.h>

/* What networks must save to be used unasked. For speed, less is lost in the luck of placement. */
static const double least_for_size = 0.003, least_for_speed = 0.015;

enum { PAIRS = 6 };
/* The new networks are judged in both of their uses, and those of the model in force likewise. */
enum { USES = 2, CONTENDERS = 2 * USES };

/* Adds the log of its gain, or minus infinity if it changes what the program prints. */
static bool try_policy_set(const struct evolution *evolution, const struct rig *rig,
                           const struct policy_set *policy_set, enum use use, double *gain)
{
    struct plan plan = {0};
    struct trial_record trial = {0};
    for (const struct function_record *it = rig->all.functions;
         it < rig->all.functions + rig->all.count; it++) {
        const struct network *const network = policy_set_choose(policy_set, use, &it->features);
        struct choices choices = {0};
        if (network)
            choices.networks[evolution->policy] = *network;
        /* libtool may compile a source twice. */
        if (it == rig->all.functions || !string_equal(it[-1].name, it->name) ||
            !string_equal(it[-1].unit, it->unit))
            trial_add(&trial, &plan, it, network ? &choices : NULL);
    }
    struct build build;
    if (!rig_build(rig, &plan, &trial, &build) ||
        !rig_time(rig, &build, evolution->for_size ? 1 : PAIRS, &trial))
        return false;
    if (!string_equal(trial.outcome, "ok"))
        *gain = -INFINITY;
    else if (evolution->for_size)
        *gain += log((double)rig->plain.object.text_size / (double)build.object.text_size);
    else
        *gain += log((double)trial.base_cpu_us / (double)trial.cpu_us);
    return true;
}

static bool hear(const struct evolution *evolution, const struct policy_set *policy_set,
                 struct rig *rig, double *gains)
{
    if (!rig_open(rig))
        return false;
    for (size_t i = 0; i < (evolution->incumbent->present ? CONTENDERS : USES); i++) {
        const uint64_t mark = arena_mark();
        if (!try_policy_set(evolution, rig, i < USES ? policy_set : evolution->incumbent,
                            USE_GENERAL + i % USES, &gains[i]))
            return false;
        arena_release(mark);
    }
    return true;
}

bool holdout_evaluate(const struct evolution *evolution, const struct policy_set *policy_set,
                      struct policy_record *result)
{
    double gains[CONTENDERS] = {0};
    for (size_t i = 0; i < evolution->judges.count; i++) {
        struct rig rig = {.workspace = {evolution->judges.items[i], evolution->work,
                                        .compiler = evolution->compiler,
                                        .level = evolution_level(evolution)}};
        if (!hear(evolution, policy_set, &rig, gains))
            return error_set("%s: %s", rig.workspace.program, error_last());
        result->compiler = rig.profile.compiler;
    }
    double saved[CONTENDERS];
    for (size_t i = 0; i < CONTENDERS; i++)
        saved[i] = 1 - exp(-gains[i] / (double)evolution->judges.count);
    const double best = fmax(saved[0], saved[1]);
    const double incumbent_best = fmax(saved[USES], saved[USES + 1]);
    const bool present = evolution->incumbent->present;
    enum use usual = saved[1] > saved[0] ? USE_CLASSES : USE_GENERAL;
    if (best < (evolution->for_size ? least_for_size : least_for_speed))
        usual = USE_STOCK;
    result->default_use = use_names[usual];
    result->outcome = present && best <= incumbent_best ? "beaten" : "ok";
    if (isinf(saved[0]) || isinf(saved[1]))
        result->outcome = "wrong_output";
    result->note = string_format(
        "on %s, the general network saves %.2f%% and those of the classes %.2f%%%s",
        strings_join(&evolution->judges, ", "), 100 * saved[0], 100 * saved[1],
        present ? string_format("; the model's own save %.2f%%", 100 * incumbent_best) : "");
    return true;
}
