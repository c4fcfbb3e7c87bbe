#include "train/nightly/promotion_gate.h"

#include "base/arena.h"
#include "train/learners/evaluate.h"
#include "train/learners/offline_eval.h"
#include "train/learners/sizes.h"

enum { FOLDS = 4 };

/* The share of a program's time that doubling its code must save: about the bundled model's. */
static const double size_penalty = 0.06;

/* Trains without the groups in `left_out`, and adds `sign` times the model's score on each program
 * of those groups to its entry in `scores`. */
static bool add_scores(const struct training_setup *setup, const struct speed_data *holdout,
                       const struct strings *left_out, double sign, double *scores)
{
    const uint64_t mark = arena_mark();
    const struct training_data training = training_data_without(&setup->training_data, left_out);
    struct speed_model model;
    speed_begin(&training.own, &model);
    const bool done = !model.compiler ||
                      (speed_prepare(&training, FEATURE_SET_ALL, setup->options.seed, &model) &&
                       speed_fit(&training.own, FEATURE_SET_ALL, &setup->options, &model));
    for (size_t i = 0; done && model.compiler && i < holdout->count; i++) {
        if (!strings_contain(left_out, holdout->programs[i].group))
            continue;
        const struct offline_eval offline_eval =
            offline_eval_make(&model, FEATURE_SET_ALL, &holdout->programs[i]);
        const struct impact impact = offline_eval_at_size_penalty(
            &offline_eval, model.predictors[FEATURE_SET_ALL].size_penalty);
        scores[i] += sign * (impact.saved - size_penalty * portable_log(1 + impact.growth));
    }
    arena_release(mark);
    return done;
}

bool promotion_gate_for_speed(const struct training_setup *incumbent,
                              const struct training_setup *challenger, struct advantage *advantage)
{
    const struct speed_data *const holdout = &challenger->training_data.own;
    double *const scores = arena_alloc(holdout->count, sizeof *scores);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        const struct strings left_out = speed_data_fold(holdout, fold, FOLDS);
        if (left_out.count > 0 && (!add_scores(incumbent, holdout, &left_out, -1, scores) ||
                                   !add_scores(challenger, holdout, &left_out, 1, scores)))
            return false;
    }
    *advantage = (struct advantage){0};
    for (size_t i = 0; i < holdout->count; i++) {
        advantage->overall += scores[i] / (double)holdout->count;
        if (speed_data_has(&incumbent->training_data.own, holdout->programs[i].name))
            advantage->known += scores[i] / (double)incumbent->training_data.own.count;
    }
    return true;
}

static double saved_without(const struct dataset *dataset, const struct strings *left_out,
                            const struct dataset *holdout, enum size_target target)
{
    const uint64_t mark = arena_mark();
    const struct dataset training = dataset_without(dataset, left_out);
    const struct size_model model = sizes_train(&training, target);
    double saved = 0;
    for (size_t i = 0; i < holdout->count; i++)
        if (holdout->records[i].kind == RECORD_SWEEP &&
            strings_contain(left_out, holdout->records[i].sweep.program))
            saved += sizes_saved(&model, &holdout->records[i].sweep);
    arena_release(mark);
    return saved;
}

double promotion_gate_for_size(const struct dataset *incumbent, const struct dataset *challenger,
                               enum size_target target)
{
    const struct strings programs = dataset_programs(challenger);
    double advantage = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        struct strings left_out = {0};
        for (size_t i = fold; i < programs.count; i += FOLDS)
            strings_add(&left_out, programs.items[i]);
        advantage += saved_without(challenger, &left_out, challenger, target) -
                     saved_without(incumbent, &left_out, challenger, target);
    }
    size_t sweeps = 0;
    for (size_t i = 0; i < challenger->count; i++)
        sweeps += challenger->records[i].kind == RECORD_SWEEP;
    return sweeps > 0 ? advantage / (double)sweeps : 0;
}
