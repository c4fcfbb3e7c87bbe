#include "train/learners/evaluate.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/learners/offline_eval.h"

#include <math.h>

const char *const baseline_names[BASELINE_COUNT] = {"O2", "O3", "best-single", "oracle"};

double impact_speedup(struct impact impact)
{
    return 1 / fmax(0.05, 1 - impact.saved);
}

struct strings cohort_fold(const struct cohort *cohort, size_t fold, size_t folds)
{
    struct strings groups = {0};
    for (size_t i = 0; i < cohort->count; i++)
        if (!strings_contain(&groups, cohort->members[i].group))
            strings_add(&groups, cohort->members[i].group);
    strings_sort(&groups);
    struct strings part = {0};
    for (size_t i = fold; i < groups.count; i += folds)
        strings_add(&part, groups.items[i]);
    return part;
}

/* The candidate that saves the training programs most when every function gets it. */
static size_t best_single(const struct cohort *cohort)
{
    double saved[MOST_CANDIDATES] = {0};
    for (const struct member *member = cohort->members; member < cohort->members + cohort->count;
         member++)
        for (const struct subject *it = member->subjects; it < member->subjects + member->count;
             it++)
            for (size_t i = 0; it->response && i < cohort->functions.spellings.count; i++)
                saved[i] += it->share * it->response->menu[i].saved;
    size_t best = 0;
    for (size_t i = 1; i < cohort->functions.spellings.count; i++)
        best = saved[i] > saved[best] ? i : best;
    return best;
}

/* The model only supplies the growth of the functions that were not timed. */
static void judge_baselines(const struct cohort *training, const struct speed_model *model,
                            struct judged *program)
{
    struct forecast forecast = forecast_make(model, SIGHT_ALL, program->member);
    /* A flag for the whole build reaches the functions without a loop too. */
    for (size_t i = 0; i < program->member->count; i++)
        forecast.functions[i].count = training->functions.spellings.count;
    if (training->family == FAMILY_GCC)
        program->baselines[BASELINE_O3] = forecast_of_all(&forecast, 0, 0);
    program->baselines[BASELINE_SINGLE] =
        forecast_of_all(&forecast, best_single(training), SIZE_MAX);
    program->baselines[BASELINE_ORACLE] = forecast_of_oracle(training, program->member);
}

static bool judge_learner(const struct cohort *training, size_t fold, enum sight sight,
                          size_t learner, struct speed_model model,
                          const struct evaluation *evaluation)
{
    const uint64_t mark = arena_mark();
    const bool done = speed_teach(
        training, sight, &(const struct recipe){&learners[learner], evaluation->seed}, &model);
    for (struct judged *it = evaluation->programs;
         done && it < evaluation->programs + evaluation->count; it++) {
        if (it->fold != fold)
            continue;
        const struct forecast forecast = forecast_make(&model, sight, it->member);
        it->learners[sight][learner] = forecast_at_price(&forecast, model.predictors[sight].price);
    }
    arena_release(mark);
    return done;
}

static bool judge_fold(const struct school *training, size_t fold,
                       const struct evaluation *evaluation)
{
    struct speed_model model;
    speed_begin(&training->own, &model);
    for (enum sight sight = 0; sight < SIGHT_COUNT; sight++) {
        if (!speed_prepare(training, sight, evaluation->seed, &model))
            return false;
        for (size_t i = 0; i < LEARNER_COUNT; i++)
            if ((!evaluation->only || evaluation->only == &learners[i]) &&
                !judge_learner(&training->own, fold, sight, i, model, evaluation))
                return false;
    }
    for (struct judged *it = evaluation->programs; it < evaluation->programs + evaluation->count;
         it++)
        if (it->fold == fold)
            judge_baselines(&training->own, &model, it);
    return true;
}

bool evaluate(const struct school *school, struct evaluation *evaluation)
{
    const struct cohort *const cohort = &school->own;
    const size_t groups = cohort_fold(cohort, 0, 1).count;
    if (groups < 2 || cohort->timed == 0)
        return error_set("there must be trials of two programs or more that share no code; run "
                         "'mlcc-retrain collect'");
    evaluation->folds = evaluation->folds < groups ? evaluation->folds : groups;
    evaluation->count = cohort->count;
    evaluation->programs = arena_alloc(cohort->count, sizeof *evaluation->programs);
    for (size_t i = 0; i < cohort->count; i++)
        evaluation->programs[i] = (struct judged){.member = &cohort->members[i], .fold = SIZE_MAX};
    bool done = true;
    for (size_t fold = 0; done && fold < evaluation->folds; fold++) {
        if (evaluation->show)
            evaluation->show(fold, evaluation->folds);
        const uint64_t mark = arena_mark();
        const struct strings left_out = cohort_fold(cohort, fold, evaluation->folds);
        for (size_t i = 0; i < cohort->count; i++)
            if (strings_contain(&left_out, cohort->members[i].group))
                evaluation->programs[i].fold = fold;
        const struct school training = school_without(school, &left_out);
        done = judge_fold(&training, fold, evaluation);
        arena_release(mark);
    }
    return done;
}
