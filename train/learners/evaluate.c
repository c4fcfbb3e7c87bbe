#include "train/learners/evaluate.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/learners/offline_eval.h"

#include <math.h>

const char *const reference_names[REFERENCE_COUNT] = {"O2", "O3", "best-single", "oracle"};

double impact_speedup(struct impact impact)
{
    return 1 / fmax(0.05, 1 - impact.saved);
}

struct strings speed_data_fold(const struct speed_data *speed_data, size_t fold, size_t folds)
{
    struct strings groups = {0};
    for (size_t i = 0; i < speed_data->count; i++)
        strings_add(&groups, speed_data->programs[i].group);
    strings_sort_unique(&groups);
    struct strings part = {0};
    for (size_t i = fold; i < groups.count; i += folds)
        strings_add(&part, groups.items[i]);
    return part;
}

/* The candidate that saves the training programs most when every function gets it. */
static size_t best_single(const struct speed_data *speed_data)
{
    double saved[MOST_CANDIDATES] = {0};
    for (const struct measured_program *program = speed_data->programs;
         program < speed_data->programs + speed_data->count; program++)
        for (const struct measured_function *it = program->measured_functions;
             it < program->measured_functions + program->count; it++)
            for (size_t i = 0; it->response && i < speed_data->functions.spellings.count; i++)
                saved[i] += it->share * it->response->impacts[i].saved;
    size_t best = 0;
    for (size_t i = 1; i < speed_data->functions.spellings.count; i++)
        best = saved[i] > saved[best] ? i : best;
    return best;
}

/* The model only supplies the growth of the functions that were not timed. */
static void evaluate_references(const struct speed_data *training, const struct speed_model *model,
                                struct program_result *result)
{
    struct offline_eval offline_eval = offline_eval_make(model, FEATURE_SET_ALL, result->program);
    /* A flag for the whole build reaches the functions without a loop too. */
    for (size_t i = 0; i < result->program->count; i++)
        offline_eval.functions[i].count = training->functions.spellings.count;
    if (training->family == FAMILY_GCC && training->base == BASE_O2)
        result->references[REFERENCE_O3] = offline_eval_of_all(&offline_eval, 0);
    result->references[REFERENCE_SINGLE] =
        offline_eval_of_all(&offline_eval, best_single(training));
    result->references[REFERENCE_ORACLE] = offline_eval_of_oracle(training, result->program);
}

static bool evaluate_learner(const struct speed_data *training, size_t fold,
                             enum feature_set feature_set, size_t learner, struct speed_model model,
                             const struct evaluation *evaluation)
{
    const uint64_t mark = arena_mark();
    const bool done =
        speed_fit(training, feature_set,
                  &(const struct training_options){&learners[learner], evaluation->seed}, &model);
    for (struct program_result *it = evaluation->results;
         done && it < evaluation->results + evaluation->count; it++) {
        if (it->fold != fold)
            continue;
        const struct offline_eval offline_eval =
            offline_eval_make(&model, feature_set, it->program);
        it->learners[feature_set][learner] =
            offline_eval_at_size_penalty(&offline_eval, model.predictors[feature_set].size_penalty);
    }
    arena_release(mark);
    return done;
}

static bool evaluate_fold(const struct training_data *training, size_t fold,
                          const struct evaluation *evaluation)
{
    struct speed_model model;
    speed_begin(&training->own, &model);
    for (enum feature_set feature_set = 0; feature_set < FEATURE_SET_COUNT; feature_set++) {
        if (!speed_prepare(training, feature_set, evaluation->seed, &model))
            return false;
        for (size_t i = 0; i < learner_count; i++)
            if ((!evaluation->only || evaluation->only == &learners[i]) &&
                !evaluate_learner(&training->own, fold, feature_set, i, model, evaluation))
                return false;
    }
    for (struct program_result *it = evaluation->results;
         it < evaluation->results + evaluation->count; it++)
        if (it->fold == fold)
            evaluate_references(&training->own, &model, it);
    return true;
}

bool evaluate(const struct training_data *training_data, struct evaluation *evaluation)
{
    const struct speed_data *const speed_data = &training_data->own;
    const size_t groups = speed_data_fold(speed_data, 0, 1).count;
    if (groups < 2 || speed_data->timed == 0)
        return error_set("there must be trials of two programs or more that share no code; run "
                         "'mlcc-retrain collect'");
    evaluation->folds = evaluation->folds < groups ? evaluation->folds : groups;
    evaluation->count = speed_data->count;
    evaluation->results = arena_alloc(speed_data->count, sizeof *evaluation->results);
    for (size_t i = 0; i < speed_data->count; i++)
        evaluation->results[i] =
            (struct program_result){.program = &speed_data->programs[i], .fold = SIZE_MAX};
    bool done = true;
    for (size_t fold = 0; done && fold < evaluation->folds; fold++) {
        if (evaluation->show)
            evaluation->show(fold, evaluation->folds);
        const uint64_t mark = arena_mark();
        const struct strings left_out = speed_data_fold(speed_data, fold, evaluation->folds);
        for (size_t i = 0; i < speed_data->count; i++)
            if (strings_contain(&left_out, speed_data->programs[i].group))
                evaluation->results[i].fold = fold;
        const struct training_data training = training_data_without(training_data, &left_out);
        done = evaluate_fold(&training, fold, evaluation);
        arena_release(mark);
    }
    return done;
}
