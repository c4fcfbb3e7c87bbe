#include "train/learners/train.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/learners/aux_models.h"
#include "train/learners/links.h"
#include "train/learners/offline_eval.h"
#include "train/learners/policies.h"
#include "train/learners/sizes.h"
#include "train/learners/tuned_overrides.h"

#include <math.h>

/* Every learner may grow the training programs by this much on average. Its size penalty is found
 * by bisection as the lowest that keeps to this, but is never below `least_size_penalty`. */
static const double growth_allowed[BASE_COUNT] = {0.12, 0.03};
static const double least_size_penalty = 0.05, most_size_penalty = 4;

enum { HALVINGS = 10 };

static enum family other_family(enum family family, enum base_level base)
{
    return base == BASE_O3 ? family : FAMILY_COUNT - 1 - family;
}

struct training_data training_data_gather(const struct dataset *dataset, enum family family,
                                          enum base_level base, const char *cpu)
{
    return (struct training_data){
        speed_data_gather(dataset, family, base, cpu),
        speed_data_gather(dataset, other_family(family, base), BASE_O2, cpu)};
}

struct training_data training_data_without(const struct training_data *training_data,
                                           const struct strings *groups)
{
    return (struct training_data){speed_data_without(&training_data->own, groups),
                                  speed_data_without(&training_data->other, groups)};
}

void speed_begin(const struct speed_data *speed_data, struct speed_model *model)
{
    *model = (struct speed_model){.scaler = speed_data_scaler(speed_data),
                                  .functions = speed_data->functions};
    struct strings names = {0};
    struct feature_vector *const feature_vectors =
        arena_alloc(speed_data->timed, sizeof *feature_vectors);
    const effect_table **const effects =
        arena_alloc(speed_data->timed, sizeof(const effect_table *));
    const struct training_set training_set =
        training_set_make(speed_data, &model->scaler, FEATURE_SET_ALL, 0);
    for (size_t i = 0; i < training_set.count; i++) {
        const struct example *const example = &training_set.examples[i];
        const struct measured_function *const timed = example->measured_function;
        feature_vectors[i] = example->feature_vector;
        effects[i] = (const effect_table *)timed->response->trials.effects;
        struct text name = {0};
        text_add_escaped(
            &name, string_format("%s:%.60s", example->program->name, timed->function->name), " ");
        strings_add(&names, name.data);
    }
    model->timed = knn_index_make(speed_data->family, names, feature_vectors, effects);
    model->compiler = names.count > 0 ? speed_data->compiler : NULL;
}

bool speed_prepare(const struct training_data *training_data, enum feature_set feature_set,
                   uint64_t seed, struct speed_model *model)
{
    const struct training_set training_set =
        training_set_make(&training_data->own, &model->scaler, feature_set, seed);
    return aux_models_fit(&training_set, &training_data->other, &model->predictors[feature_set]);
}

static float find_size_penalty(const struct speed_data *speed_data, const struct speed_model *model,
                               enum feature_set feature_set)
{
    const uint64_t mark = arena_mark();
    struct offline_eval *const offline_evals =
        arena_alloc(speed_data->count, sizeof *offline_evals);
    for (size_t i = 0; i < speed_data->count; i++)
        offline_evals[i] = offline_eval_make(model, feature_set, &speed_data->programs[i]);
    double low = least_size_penalty;
    double high = most_size_penalty;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double size_penalty = sqrt(low * high);
        double growth = 0;
        for (size_t i = 0; i < speed_data->count; i++)
            growth += portable_log(
                1 + offline_eval_at_size_penalty(&offline_evals[i], size_penalty).growth);
        *(growth / (double)speed_data->count > portable_log(1 + growth_allowed[speed_data->base])
              ? &low
              : &high) = size_penalty;
    }
    arena_release(mark);
    return (float)high;
}

bool speed_fit(const struct speed_data *speed_data, enum feature_set feature_set,
               const struct training_options *options, struct speed_model *model)
{
    struct predictor *const predictor = &model->predictors[feature_set];
    const struct training_set training_set =
        training_set_make(speed_data, &model->scaler, feature_set, options->seed);
    const struct learner *const learner =
        options->learner ? options->learner : learner_default(speed_data->family, speed_data->base);
    model->learner = learner->name;
    model->by_neighbours = !learner->fit;
    predictor->gain = (struct estimator){0};
    if (learner->fit && !learner->fit(&training_set, &predictor->gain))
        return false;
    predictor->size_penalty = find_size_penalty(speed_data, model, feature_set);
    return true;
}

bool speed_train(const struct training_data *training_data, const struct training_options *options,
                 struct speed_model *model)
{
    speed_begin(&training_data->own, model);
    for (enum feature_set feature_set = 0; model->compiler && feature_set < FEATURE_SET_COUNT;
         feature_set++)
        if (!speed_prepare(training_data, feature_set, options->seed, model) ||
            !speed_fit(&training_data->own, feature_set, options, model))
            return false;
    return true;
}

bool model_train(const struct dataset *dataset, const struct training_options *options,
                 struct model *model)
{
    *model = (struct model){.policy_table = policies_gather(dataset),
                            .tuned_overrides = tuned_overrides_gather(dataset),
                            .provenance.seed = options->seed};
    const struct speed_data over_o2[FAMILY_COUNT] = {
        speed_data_gather(dataset, FAMILY_GCC, BASE_O2, NULL),
        speed_data_gather(dataset, FAMILY_CLANG, BASE_O2, NULL)};
    struct text networks = {0};
    policy_table_pack(&networks, &model->policy_table);
    bool any = model->tuned_overrides.count > 0 || networks.length > 0;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        for (enum base_level base = 0; base < BASE_COUNT; base++) {
            const struct training_data training_data = {
                base == BASE_O2 ? over_o2[family] : speed_data_gather(dataset, family, base, NULL),
                over_o2[other_family(family, base)]};
            if (!speed_train(&training_data, options, &model->speeds[base][family]))
                return false;
            any |= model->speeds[base][family].compiler != NULL;
        }
    }
    for (enum size_target target = 0; target < SIZE_TARGET_COUNT; target++) {
        model->sizes[target] = sizes_train(dataset, target);
        any |= model->sizes[target].count > 0;
    }
    const struct link_examples links = link_examples_gather(dataset);
    model->link = links_train(&links, NULL);
    return any || links.count > 0 ||
           error_set("no function with a loop has had enough trials; run 'mlcc-retrain collect'");
}
